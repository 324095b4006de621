// What the two halves of a step of conjugate gradients share. The product q = A p lies between.
//
//   BATCH  elements for each item
//
// A kernel leaves a dot product as one term for each group, and every group of the next kernel adds
// those up for itself. So a step needs no launch for a reduction, and the host no scalar.
#pragma once
#include "sparse/values.cl"

typedef struct {
    long size;
    long number;              // Of the step, from 0.
    long terms, other_terms;  // How many the kernel's dot products have.
} Step;

typedef struct {
    value_t squared_residual;
    value_t rho[2];  // vdot(r, z) of this step and the last, by the parity of their numbers.
} Scalars;

#if IS_COMPLEX
#define REAL_PART(z) (z).x
#else
#define REAL_PART(z) (z)
#endif

INLINE value_t quotient(value_t a, value_t b) {
#if IS_COMPLEX
    const PART size = fmax(fabs(b.x), fabs(b.y));  // The square of `b` could leave the range.
    b /= size;
    return conjugate_times(b, a / size) / (b.x * b.x + b.y * b.y);
#else
    return a / b;
#endif
}

INLINE value_t total_of(__global const value_t *terms, int count, __local value_t *shared) {
    value_t sum = ZERO;
    for (int i = get_local_id(0); i < count; i += GROUP_SIZE) sum += terms[i];
    return group_total(sum, shared);
}

// The place of this item's element `i`.
INLINE long place(int i) {
    return (long)get_group_id(0) * (BATCH * GROUP_SIZE) + i * GROUP_SIZE + get_local_id(0);
}
