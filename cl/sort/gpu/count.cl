// Counts the digits in one piece of a long row. The order of the increments cannot show.
#include "sort/common.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sort_count(const Work work, __global const WORD *source, __global INDEX *counts) {
    __local uint tallies[DIGITS];
    const int item = get_local_id(0);
    const Piece piece = find_piece(&work);
    source += work.source_offset + piece.row_start + piece.column;

    for (int d = item; d < DIGITS; d += GROUP_SIZE) tallies[d] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int first = item; first < piece.count; first += GROUP_SIZE * PER_ITEM) {
        WORD loaded[PER_ITEM];  // All loads are in flight together.
#pragma unroll
        for (int e = 0; e < PER_ITEM; e++)
            loaded[e] = first + e * GROUP_SIZE < piece.count ? source[first + e * GROUP_SIZE] : 0;
#pragma unroll
        for (int e = 0; e < PER_ITEM; e++)
            if (first + e * GROUP_SIZE < piece.count)
                atomic_inc(&tallies[digit_of(&work, loaded[e], work.shift)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int d = item; d < DIGITS; d += GROUP_SIZE) counts[piece.counts + d] = tallies[d];
}
