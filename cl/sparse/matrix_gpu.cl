// Sparse matrix times dense matrix on a GPU. A group takes a tile, and `lanes` of the columns.
//
// A team of `lanes` items works through a row together, so it reads the operand along its rows.
#include "sparse/product.cl"

#define IN_FLIGHT 4  // Loads that an item starts before it waits for the first.

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sparse_matrix(PRODUCT_PARAMETERS) {
    const int item = get_local_id(0), lanes = p.lanes;
    const long group = p.first_group + get_group_id(0), panels = (p.columns + lanes - 1) / lanes;
    const long tile = group / panels, column = (group - tile * panels) * lanes + item % lanes;
    if (column >= p.columns) return;
    const Cut first = cuts[tile], last = cuts[tile + 1];
    data += p.data_offset, x += p.x_offset + column;

    for (long row = (long)first.row + item / lanes; row <= last.row; row += GROUP_SIZE / lanes) {
        long at = max(indptr[row], first.entry);
        const long end = row < last.row ? indptr[row + 1] : last.entry;
        value_t sum = ZERO;
        for (; at + IN_FLIGHT <= end; at += IN_FLIGHT) {
            value_t factors[IN_FLIGHT];
            UNROLL for (int i = 0; i < IN_FLIGHT; i++) factors[i] = x[indices[at + i] * p.columns];
            UNROLL for (int i = 0; i < IN_FLIGHT; i++)
                sum = plus(sum, times(data[at + i], factors[i]));
        }
        for (; at < end; at++) sum = plus(sum, times(data[at], x[indices[at] * p.columns]));
        if (row < last.row) y[row * p.columns + column] = sum;
        else carries[(tile + 1) * p.columns + column] = sum;
    }
}
