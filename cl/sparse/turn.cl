// The new direction: p = z + (rho / last rho) p. With a size of 0, it only sets the scalars.
#include "sparse/gradients.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sparse_turn(Step step, __global const value_t *rho_terms, __global const value_t *squares,
                 __global const value_t *restrict z, __global value_t *restrict p,
                 __global Scalars *scalars) {
    __local value_t shared[GROUP_SIZE];
    const bool is_first = step.number == 0;  // There is no old direction yet.
#if !CPU_KERNELS
    value_t zs[BATCH], ps[BATCH];  // These loads are under way while the sums are made.
    UNROLL for (int i = 0; i < BATCH; i++) {
        const bool is_inside = place(i) < step.size;
        zs[i] = is_inside ? z[place(i)] : ZERO;
        ps[i] = is_inside && !is_first ? p[place(i)] : ZERO;
    }
#endif
    const value_t rho = total_of(rho_terms, step.terms, shared);
    const value_t squared_residual = total_of(squares, step.other_terms, shared);
    const value_t beta = is_first ? ZERO : quotient(rho, scalars->rho[(step.number + 1) % 2]);
    if (get_global_id(0) == 0) {
        scalars->squared_residual = squared_residual;
        scalars->rho[step.number % 2] = rho;
    }
#if CPU_KERNELS
    const long end = min(place(BATCH), step.size);
    if (is_first) for (long at = place(0); at < end; at++) p[at] = z[at];
    else for (long at = place(0); at < end; at++) p[at] = z[at] + times(beta, p[at]);
#else
    UNROLL for (int i = 0; i < BATCH; i++) {
        if (place(i) < step.size) p[place(i)] = zs[i] + times(beta, ps[i]);
    }
#endif
}
