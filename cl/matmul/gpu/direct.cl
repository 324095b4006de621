// Small matrices, or a short K, on a GPU. An item computes ROWS results of one column straight
// from global memory; its neighbours read the same few cache lines.
#include "matmul/product.cl"

__kernel void matmul_direct(__global const input_t *restrict a, __global const input_t *restrict b,
                            __global output_t *restrict c, Product p) {
    const long item = own_group(p) * get_local_size(0) + get_local_id(0);
    const long strip = item / p.n, column = item - strip * p.n;
    const long strips = ceil_div(p.m, ROWS), matrix = strip / strips;
    if (matrix >= p.batch * p.splits) return;
    const long first_row = (strip - matrix * strips) * ROWS;
    const Part part = part_of(p, matrix);

    __global const input_t *rows[ROWS];
    sum_t sums[ROWS];
    UNROLL for (int i = 0; i < ROWS; i++) {
        rows[i] = a + part.a + min(first_row + i, p.m - 1) * p.a.row_stride;
        sums[i] = 0;
    }
    b += part.b + column * p.b.column_stride;
    for (long step = 0; step < part.depth; step++) {
        const sum_t factor = widen(b[step * p.b.row_stride]);
        UNROLL for (int i = 0; i < ROWS; i++)
            sums[i] = multiply_add(widen(rows[i][step * p.a.column_stride]), factor, sums[i]);
    }
    UNROLL for (int i = 0; i < ROWS; i++)
        if (first_row + i < p.m)
            write_result(p, c + output_index(p, part, first_row + i, column), sums[i]);
}
