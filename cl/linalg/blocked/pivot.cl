// How a group finds a pivot and divides by it, in a strip of STRIP columns.
#pragma once
#include "linalg/blocked/common.cl"

#define FAN 16
#define EACH_COLUMN(k) UNROLL for (int k = 0; k < STRIP; k++)

typedef struct {
    real_t size;
    int row;
} Candidate;

// LAPACK's measure. A NaN wins, so that it spreads and the matrix is not called singular.
INLINE Candidate candidate_of(value_t x, int row) {
    const real_t size = fabs(real_part(x)) + fabs(imaginary_part(x));
    const Candidate candidate = {size == size ? size : INFINITY, row};
    return candidate;
}

INLINE Candidate better(Candidate a, Candidate b) {
    const bool takes_b = b.size > a.size || (b.size == a.size && b.row < a.row);
    const Candidate best = {takes_b ? b.size : a.size, takes_b ? b.row : a.row};
    return best;
}

INLINE int best_row(Candidate best, __local Candidate *of_items, __local Candidate *of_fans) {
    of_items[ITEM] = best;
    SYNCHRONISE;
    if (ITEM < FAN) {
        UNROLL for (int i = FAN; i < MAX_ITEMS; i += FAN)
            if (i < ITEMS) best = better(best, of_items[i + ITEM]);
        of_fans[ITEM] = best;
    }
    SYNCHRONISE;
    best = of_fans[0];
    UNROLL for (int i = 1; i < FAN; i++) if (i < ITEMS) best = better(best, of_fans[i]);
    return best.row;
}

// Below a pivot of zero are only zeros, which stay as they are.
INLINE value_t nonzero(value_t pivot) {
    return real_part(pivot) == 0 && imaginary_part(pivot) == 0 ? from_real(1) : pivot;
}

// A true quotient is exactly 1 for a repeated row, which then becomes exactly zero.
INLINE value_t multiplier_of(value_t x, value_t pivot, Divisor divisor) {
    return IS_COMPLEX ? divided(x, divisor) : x / pivot;
}
