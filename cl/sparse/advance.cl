// The move along the direction: x += alpha p and r -= alpha q, with alpha = rho / vdot(p, q).
//
// It leaves the terms of vdot(r, r) in `squares`. Once that is below `limit`, it changes nothing.
#include "sparse/gradients.cl"

#define CHAINS 16  // Independent sums, for a CPU's vector registers.

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sparse_advance(Step step, PART limit, __global const value_t *curvature,
                    __global const Scalars *scalars, __global const value_t *restrict p,
                    __global const value_t *restrict q, __global value_t *restrict x,
                    __global value_t *restrict r, __global value_t *restrict squares) {
    __local value_t shared[GROUP_SIZE];
    const bool is_done = REAL_PART(scalars->squared_residual) < limit;
    const long size = is_done ? 0 : step.size;
#if !CPU_KERNELS
    value_t ps[BATCH], qs[BATCH], xs[BATCH], rs[BATCH];  // Under way while the sum is made.
    UNROLL for (int i = 0; i < BATCH; i++) {
        const long at = place(i);
        ps[i] = qs[i] = xs[i] = rs[i] = ZERO;
        if (at < step.size) ps[i] = p[at], qs[i] = q[at], xs[i] = x[at], rs[i] = r[at];
    }
#endif
    const value_t rho = scalars->rho[step.number % 2];
    const value_t alpha = quotient(rho, total_of(curvature, step.terms, shared));
    value_t sum = ZERO;
#if CPU_KERNELS
    const long begin = place(0), end = min(place(BATCH), size);
    for (long at = begin; at < end; at++) {
        x[at] += times(alpha, p[at]);
        r[at] -= times(alpha, q[at]);
    }
    value_t sums[CHAINS];
    long at = begin;
    UNROLL for (int i = 0; i < CHAINS; i++) sums[i] = ZERO;
    for (; at + CHAINS <= end; at += CHAINS) {
        UNROLL for (int i = 0; i < CHAINS; i++) sums[i] += conjugate_times(r[at + i], r[at + i]);
    }
    for (; at < end; at++) sum += conjugate_times(r[at], r[at]);
    UNROLL for (int i = 0; i < CHAINS; i++) sum += sums[i];
#else
    UNROLL for (int i = 0; i < BATCH; i++) {
        if (place(i) < size) {
            const value_t residual = rs[i] - times(alpha, qs[i]);
            x[place(i)] = xs[i] + times(alpha, ps[i]);
            r[place(i)] = residual;
            sum += conjugate_times(residual, residual);
        }
    }
#endif
    sum = group_total(sum, shared);
    if (get_local_id(0) == 0 && !is_done) squares[get_group_id(0)] = sum;
}
