// Stacks of small matrices on a CPU. An item takes `count` whole matrices and multiplies them
// without packing, ROWS rows at a time.
#include "matmul/cpu/simd.cl"

#define ROWS 4
#define EACH_ROW(i) UNROLL for (int i = 0; i < ROWS; i++)

INLINE void multiply_rows(const Product *p, __global const input_t *a, __global const input_t *b,
                          __global output_t *c, long rows_left) {
    __global const input_t *rows[ROWS];
    EACH_ROW(i) rows[i] = a + min((long)i, rows_left - 1) * p->a.row_stride;

    long column = 0;
    for (; p->b.column_stride == 1 && column + WIDTH <= p->n; column += WIDTH) {
        simd_t sums[ROWS];
        EACH_ROW(i) sums[i] = 0;
        for (long step = 0; step < p->k; step++) {
            const simd_t x = read_simd(b + step * p->b.row_stride + column);
            EACH_ROW(i) sums[i] = scale_add(widen(rows[i][step * p->a.column_stride]), x, sums[i]);
        }
        EACH_ROW(i) if (i < rows_left)
            write_simd(p, c + i * p->c.row_stride + column * p->c.column_stride, sums[i], WIDTH);
    }
    for (; column < p->n; column++) {
        sum_t sums[ROWS];
        EACH_ROW(i) sums[i] = 0;
        for (long step = 0; step < p->k; step++) {
            const sum_t x = widen(b[step * p->b.row_stride + column * p->b.column_stride]);
            EACH_ROW(i)
                sums[i] = multiply_add(widen(rows[i][step * p->a.column_stride]), x, sums[i]);
        }
        EACH_ROW(i) if (i < rows_left)
            write_result(*p, c + i * p->c.row_stride + column * p->c.column_stride, sums[i]);
    }
}

__kernel void matmul_direct(__global const input_t *restrict a, __global const input_t *restrict b,
                            __global output_t *restrict c, Product product, long count) {
    const Product p = product;
    const long first = get_global_id(0) * count, end = min(first + count, p.batch);
    for (long matrix = first; matrix < end; matrix++) {
        const Part part = part_of(p, matrix);
        for (long row = 0; row < p.m; row += ROWS)
            multiply_rows(&p, a + part.a + row * p.a.row_stride, b + part.b,
                          c + output_index(p, part, row, 0), p.m - row);
    }
}
