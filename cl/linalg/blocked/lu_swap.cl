// Repeats the row swaps of the panel of `width` columns from `first` in all other columns of a
// matrix with contiguous columns, and in `order`, the original number of each row.
// A group takes `chunk` columns; `order` stands in for the panel's first.
#include "linalg/blocked/common.cl"

#define SWAP_ROWS(type, column)                            \
    for (int j = first; j < first + width; j++) {          \
        const int other = j + distances[j];                \
        const type raised = (column)[other];               \
        (column)[other] = (column)[j];                     \
        (column)[j] = raised;                              \
    }

__kernel void lu_swap(__global value_t *a, View view, __global const int *restrict distances,
                      __global int *order, int first, int width, int chunk) {
    const int left = get_group_id(0) * chunk, right = min(left + chunk, (int)view.columns);
    for (int k = left + ITEM; k < right; k += ITEMS) {
        if (k == first) {
            SWAP_ROWS(int, order)
        } else if (k < first || k >= first + width) {
            SWAP_ROWS(value_t, a + view.offset + k * view.column_stride)
        }
    }
}
