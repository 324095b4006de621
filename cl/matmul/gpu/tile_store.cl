// The epilogue of the tiled kernel. WIDE_STORES says that rows of C can be written as aligned runs
// of sum_t, and that beta is 0.
#pragma once
#include "matmul/product.cl"
#include "matmul/gpu/tile_multiply.cl"

INLINE void store_sums(Product p, Part part, __global output_t *c, long first_row,
                       long first_column, sum_t sums[ITEM_M][ITEM_N]) {
    c += output_index(p, part, first_row, first_column);
    const int rows = min(p.m - first_row, (long)TILE_M);
    const int columns = min(p.n - first_column, (long)TILE_N);
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        if (row_offset(i) >= rows) continue;
        __global output_t *row = c + row_offset(i) * p.c.row_stride;
#if WIDE_STORES
        UNROLL for (int j = 0; j < ITEM_N; j += RUN) {
            SumRun run;
            UNROLL for (int e = 0; e < RUN; e++) run.at[e] = times_alpha(p, sums[i][j + e]);
            if (column_offset(j) < columns)
                *(__global sum_run_t *)(row + column_offset(j)) = run.whole;
        }
#else
        UNROLL for (int j = 0; j < ITEM_N; j++)
            if (column_offset(j) < columns)
                write_result(p, row + column_offset(j) * p.c.column_stride, sums[i][j]);
#endif
    }
}
