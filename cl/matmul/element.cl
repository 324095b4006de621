// The arithmetic of a matrix product, for every dtype.
//
//   SUM_SCALAR     float, double, uint or ulong: what sums are kept in. Integers wrap around, so
//                  signed ones run as unsigned, and narrow ones are cut only when they are stored.
//   SUM_LANES      how many of those make 16 bytes
//   INPUT_SCALAR   an operand's element in memory; for a complex dtype, one of its two parts
//   IS_COMPLEX, IS_HALF, IS_BOOL
//   INPUT_IS_SUM   the operands hold sum_t
//   OUTPUT_IS_SUM  the output holds sum_t: it is the operands' dtype, or partial sums
#pragma once
#include "math/types.cl"

#pragma OPENCL FP_CONTRACT ON

#define UNROLL _Pragma("unroll")

#if IS_COMPLEX
typedef JOIN(SUM_SCALAR, 2) sum_t;
typedef sum_t input_t;
#else
typedef SUM_SCALAR sum_t;
typedef INPUT_SCALAR input_t;
#endif

#if OUTPUT_IS_SUM
typedef sum_t output_t;
#else
typedef input_t output_t;
#endif

// These take vectors too. `a * b + sum` is contracted where that is fast; fma() may be a call.
#if IS_BOOL
#define ADD(a, b) ((a) | (b))
#define MULTIPLY_ADD_PARTS(a, b, sum) (((a) & (b)) | (sum))
#else
#define ADD(a, b) ((a) + (b))
#define MULTIPLY_ADD_PARTS(a, b, sum) ((a) * (b) + (sum))
#endif

INLINE sum_t multiply_add(sum_t a, sum_t b, sum_t sum) {
#if IS_COMPLEX
    return (sum_t)(-a.y * b.y + (a.x * b.x + sum.x), a.y * b.x + (a.x * b.y + sum.y));
#else
    return MULTIPLY_ADD_PARTS(a, b, sum);
#endif
}

INLINE sum_t widen(input_t x) {
#if IS_HALF
    return load_f16(x);
#else
    return x;
#endif
}

INLINE sum_t widen_output(output_t x) {
#if OUTPUT_IS_SUM
    return x;
#else
    return widen(x);
#endif
}

INLINE output_t narrow(sum_t x) {
#if IS_HALF && !OUTPUT_IS_SUM
    return store_f16(x);
#else
    return (output_t)x;
#endif
}
