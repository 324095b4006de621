// Multiplies the diagonal of each U by its sign. A task is one matrix, and a team is one item.
//
// The product is kept as a fraction and a power of two, so it is as exact as a plain one, but
// overflows only if the determinant itself does.
#include "linalg/team.cl"

typedef struct {
    long offset, matrix_stride, step;
    long wants_logarithm;  // Then `values` gets the sign or phase.
} Diagonals;

INLINE NUM moderated(NUM z, int *exponent) {
    const REAL size = largest_part(z);
    const int is_extreme = (size > LITERAL(0x1p30)) | (size < LITERAL(0x1p-30));
    if (!is_extreme | (size == 0) | !FN(isfinite)(z)) return z;
    const int shift = ilogb(size);
    *exponent += shift;
    return ldexp(z, -shift);
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void linalg_determinant(
    const Work work, const Diagonals where, __global const NUM *diagonals,
    __global const char *signs, __global NUM *values, __global REAL *logarithms
) {
    for (long turn = 0; turn < TURNS(work); turn++) {
        const Team team = team_of(work, turn);
        if (!team.is_busy) return;
        const long first = where.offset + team.task * where.matrix_stride;
        const int sign = signs[team.task];
        NUM product = from_real(sign);
        int exponent = 0;
        for (long k = 0; k < (sign ? work.size : 0); k++) {
            const NUM pivot = moderated(diagonals[first + k * where.step], &exponent);
            product = moderated(FN(multiply)(product, pivot), &exponent);
        }
        if (where.wants_logarithm) {
            values[team.task] = FN(sign)(product);
            logarithms[team.task] = REAL_FN(log)(FN(absolute)(product)) + exponent * REAL_LN2;
        } else {
            values[team.task] = exponent ? ldexp(product, exponent) : product;
        }
    }
}
