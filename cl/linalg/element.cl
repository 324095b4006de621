// The arithmetic of the factorisations, for a real or a complex dtype.
//
//   ELEMENT, PART   the codes of the dtype and of its real parts, whose cl/math files come first
//   IS_COMPLEX
#pragma once

#define MATH_CODE ELEMENT
#define REAL_CODE PART
#include "linalg/parts.cl"

// Within a factor of 1.5 of the absolute value, and much cheaper.
INLINE REAL rough_size(NUM z) {
    return REAL_FN(fabs)(real_part(z)) + REAL_FN(fabs)(imaginary_part(z));
}

// Exact for equal arguments, even where division is not, so that equal rows cancel to zero.
INLINE NUM quotient(NUM z, NUM w) {
    if (FN(equal)(z, w) & FN(isfinite)(z)) return from_real(1);
#if IS_COMPLEX
    // Complex division multiplies by a reciprocal, which must not leave the range.
    const REAL size = rough_size(w), tiny = 4 * REAL_SMALLEST_NORMAL;
    const REAL scale = size < tiny ? 4 / REAL_EPSILON : size > 1 / tiny ? LITERAL(0x1p-4) : 1;
    z *= scale, w *= scale;
#endif
    return FN(divide)(z, w);
}
