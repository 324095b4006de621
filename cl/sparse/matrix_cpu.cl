// Sparse matrix times dense matrix on a CPU. An item takes a tile, and `lanes` of the columns.
//
// Each entry adds a multiple of one of the operand's rows to the result, in a loop that vectorises.
#include "sparse/product.cl"

INLINE void add_multiple(__global value_t *restrict sums, entry_t entry,
                         __global const value_t *restrict factors, int width) {
    for (int i = 0; i < width; i++) sums[i] = plus(sums[i], times(entry, factors[i]));
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sparse_matrix(PRODUCT_PARAMETERS) {
    const long group = p.first_group + get_group_id(0);
    const long panels = (p.columns + p.lanes - 1) / p.lanes;
    const long tile = group / panels, column = (group - tile * panels) * p.lanes;
    const int width = min(p.lanes, p.columns - column);
    const Cut first = cuts[tile], last = cuts[tile + 1];
    data += p.data_offset, x += p.x_offset + column;

    long at = first.entry;
    for (long row = first.row; row <= last.row; row++) {
        const bool is_carry = row == last.row;
        const long end = is_carry ? last.entry : indptr[row + 1];
        __global value_t *sums = is_carry ? carries + (tile + 1) * p.columns : y + row * p.columns;
        for (int i = 0; i < width; i++) sums[column + i] = ZERO;
        for (; at < end; at++)
            add_multiple(sums + column, data[at], x + indices[at] * p.columns, width);
    }
}
