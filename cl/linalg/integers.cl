// Recognises a singular matrix of small integers whose elimination rounded a zero pivot away.
//
// Its determinant is an integer, Gaussian if complex. So it is zero if the computed one and a bound
// on that one's error are both below a half, and no regular matrix is ever refused.
//
// L U is exactly A + E, where no element of E exceeds about n roundings of its column's sum in |U|.
// By Hadamard's inequality, changing one column of A moves the determinant by at most the length
// of the change times the lengths of the other columns.
#pragma once
#include "linalg/element.cl"

#define LARGEST_INTEGER_MATRIX 16  // Beyond it, the bound is hardly ever small enough.

// The product of the lengths of all columns but the shortest; infinite unless all are integers.
INLINE REAL cofactor_bound(__global const NUM *a, int n) {
    if (n > LARGEST_INTEGER_MATRIX) return REAL_INFINITY;
    REAL product = 1, shortest = 0;
    for (int j = 0; j < n; j++) {
        REAL squares = 0;
        for (int i = 0; i < n; i++) {
            const REAL x = real_part(a[i * n + j]), y = imaginary_part(a[i * n + j]);
            if ((x != REAL_FN(rint)(x)) | (y != REAL_FN(rint)(y))) return REAL_INFINITY;
            squares += x * x + y * y;
        }
        const REAL length = REAL_FN(sqrt)(squares);
        if (j) product *= length > shortest ? length : shortest;
        if (!j | (length < shortest)) shortest = length;
    }
    return product;
}

// `cofactors` is the bound above, from before the elimination.
INLINE int is_provably_singular(__global const NUM *lu, int n, REAL cofactors) {
    if (cofactors == REAL_INFINITY) return 0;
    REAL determinant = 1, sum = 0;
    for (int i = 0; i < n; i++) {
        determinant *= rough_size(lu[i * n + i]);
        for (int j = i; j < n; j++) sum += rough_size(lu[i * n + j]);
    }
    const REAL roundings = (n + 2) * (IS_COMPLEX ? 4 : 1) * REAL_EPSILON;
    const REAL error = cofactors * REAL_FN(sqrt)(n) * roundings * sum;
    return (determinant < LITERAL(0.5)) & (error < LITERAL(0.5));
}
