// A CPU's SIMD register, which has SIMD_LANES lanes of SUM_SCALAR.
#pragma once
#include "matmul/product.cl"

typedef JOIN(SUM_SCALAR, SIMD_LANES) simd_t;

// vloadn and vstoren are calls on some drivers; a packed struct is an unaligned move on all.
typedef struct __attribute__((packed)) {
    JOIN(INPUT_SCALAR, SIMD_LANES) lanes;
} UnalignedInput;

typedef struct __attribute__((packed)) {
    simd_t lanes;
} UnalignedSums;

// The elements that fit a register. Complex ones lie in it as in memory: real, imaginary, real...
#define WIDTH (SIMD_LANES / (1 + IS_COMPLEX))

typedef union {
    simd_t whole;
    sum_t at[WIDTH];
} Simd;

INLINE simd_t read_simd(__global const input_t *source) {
#if IS_HALF
    return JOIN(vload_half, SIMD_LANES)(0, (__global const half *)source);
#elif INPUT_IS_SUM
    return ((__global const UnalignedInput *)source)->lanes;
#else
    return JOIN(convert_uint, SIMD_LANES)(((__global const UnalignedInput *)source)->lanes);
#endif
}

#if IS_COMPLEX
#define SWAPPED_2 s10
#define SWAPPED_4 s1032
#define SWAPPED_8 s10325476
#define SWAPPED_16 s1032547698badcfe

INLINE simd_t times_i(simd_t x) {
    simd_t signs = 1;
    signs.even = -1;
    return x.JOIN(SWAPPED_, SIMD_LANES) * signs;
}
#endif

// sums + factor * x, for each element of x.
INLINE simd_t scale_add(sum_t factor, simd_t x, simd_t sums) {
#if IS_COMPLEX
    return factor.y * times_i(x) + (factor.x * x + sums);
#else
    return MULTIPLY_ADD_PARTS(factor, x, sums);
#endif
}

// sums + a * b, element by element.
INLINE simd_t multiply_add_simd(simd_t a, simd_t b, simd_t sums) {
#if IS_COMPLEX
    sums.even = -a.odd * b.odd + (a.even * b.even + sums.even);
    sums.odd = a.odd * b.even + (a.even * b.odd + sums.odd);
    return sums;
#else
    return MULTIPLY_ADD_PARTS(a, b, sums);
#endif
}

// Out of line, because unrolled kernels would otherwise hold dozens of copies.
static __attribute__((noinline)) void write_each(const Product *p, __global output_t *target,
                                                 long stride, const sum_t *sums, int count) {
    for (int i = 0; i < count; i++) write_result(*p, target + i * stride, sums[i]);
}

// Writes a register to a row of C that has room for `count` elements.
INLINE void write_simd(const Product *p, __global output_t *target, simd_t sums, long count) {
#if OUTPUT_IS_SUM
    if (count >= WIDTH && p->c.column_stride == 1 && p->alpha[1] == 0 && p->beta[1] == 0) {
        __global UnalignedSums *whole = (__global UnalignedSums *)target;
        sums *= p->alpha[0];
        whole->lanes = p->beta[0] == 0 ? sums : ADD(sums, p->beta[0] * whole->lanes);
        return;
    }
#endif
    if (count <= 0) return;
    const Simd elements = {sums};
    write_each(p, target, p->c.column_stride, elements.at, min(count, (long)WIDTH));
}
