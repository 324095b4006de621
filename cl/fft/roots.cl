// Complex arithmetic in the precision REAL, and roots of unity of any order.
#pragma once
#include "math/types.cl"

// A transform is never cut by fusion, and a fused multiply-add rounds once less.
#pragma OPENCL FP_CONTRACT ON

typedef REAL real_t;
typedef JOIN(REAL, 2) complex_t;

INLINE complex_t times(complex_t a, complex_t b) { return a * b.x + a.yx * (complex_t)(-b.y, b.y); }

// The powers of a root w, in two tables of about the square root of its order.
typedef struct {
    __global const complex_t *fine;    // w^i - 1, whose rounding error is negligible.
    __global const complex_t *coarse;  // w^(i << bits)
    int bits;
} Roots;

INLINE Roots roots_in(__global const complex_t *table, int bits) {
    const Roots roots = {table, table + (1 << bits), bits};
    return roots;
}

INLINE complex_t root(Roots roots, uint power) {
    const complex_t coarse = roots.coarse[power >> roots.bits];
    return coarse + times(coarse, roots.fine[power & ((1u << roots.bits) - 1)]);
}
