// Finds the cuts between tiles, one for each item.
//
// A cut falls every `spacing` steps. It moves back to the start of its row if that is at most
// `slack` entries away, so that a matrix with short rows has no carries.
#include "sparse/tiles.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sparse_cut(long rows, long tiles, long spacing, long slack,
                __global const index_t *restrict indptr, __global Cut *restrict cuts) {
    const long number = get_global_id(0);
    if (number > tiles) return;
    const long step = min(number * spacing, rows + indptr[rows]);
    long row = 0, last = rows;  // The last row that starts at or before the step is among these.
    while (row < last) {
        const long middle = (row + last + 1) / 2;
        if (middle + indptr[middle] <= step) row = middle;
        else last = middle - 1;
    }
    const long start = indptr[row], entry = step - row;
    const bool is_inside = entry - start > slack;
    cuts[number].row = row;
    cuts[number].entry = is_inside ? entry : start;
    cuts[number].is_inside = is_inside;
}
