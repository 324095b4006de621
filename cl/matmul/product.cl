// The request that every portable matmul kernel gets, and the epilogue that they share.
#pragma once
#include "matmul/element.cl"

// A stack of matrices. The numbers count elements; strides may be 0 or negative.
typedef struct {
    long offset, batch_stride, row_stride, column_stride;
} Matrices;

// c = alpha * a @ b + beta * c, for `batch` stacked (m, k) and (k, n) matrices.
//
// K is cut into `splits` pieces of `split_depth`. With more than one, `c` is a stack of
// batch * splits partial sums, which sum_splits.cl adds up. With `upper_only` they are symmetric,
// and what lies below their diagonals is left out.
typedef struct {
    long first_group;  // Of this launch, where a GPU's watchdog calls for several.
    Matrices a, b, c;
    long batch, m, n, k, splits, split_depth, upper_only;
    SUM_SCALAR alpha[2], beta[2];  // Real and imaginary part.
} Product;

// One matrix of the stack with one piece of K: where its operands start, and its length along K.
typedef struct {
    long a, b, c, depth;
} Part;

INLINE long own_group(Product p) { return p.first_group + get_group_id(0); }

INLINE Part part_of(Product p, long index) {
    const long matrix = p.splits == 1 ? index : index / p.splits;
    const long first = (index - matrix * p.splits) * p.split_depth;
    const Part part = {
        p.a.offset + matrix * p.a.batch_stride + first * p.a.column_stride,
        p.b.offset + matrix * p.b.batch_stride + first * p.b.row_stride,
        p.c.offset + index * p.c.batch_stride,
        min(p.split_depth, p.k - first),
    };
    return part;
}

INLINE long ceil_div(long numerator, long denominator) {
    return (numerator + denominator - 1) / denominator;
}

INLINE sum_t scale(SUM_SCALAR real, SUM_SCALAR imaginary, sum_t x) {
#if IS_COMPLEX
    // Multiplying by 1 + 0i in full would turn an infinity into NaN.
    return imaginary == 0 ? real * x : multiply_add((sum_t)(real, imaginary), x, (sum_t)0);
#else
    return real * x;
#endif
}

INLINE bool reads_output(Product p) { return p.beta[0] != 0 || p.beta[1] != 0; }

INLINE sum_t times_alpha(Product p, sum_t sum) { return scale(p.alpha[0], p.alpha[1], sum); }

INLINE void write_result(Product p, __global output_t *target, sum_t sum) {
    sum = times_alpha(p, sum);
    if (reads_output(p)) sum = ADD(sum, scale(p.beta[0], p.beta[1], widen_output(*target)));
    *target = narrow(sum);
}

INLINE long output_index(Product p, Part part, long row, long column) {
    return part.c + row * p.c.row_stride + column * p.c.column_stride;
}
