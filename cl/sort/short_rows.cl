// Sorts rows so short that each element can count the ones that come before it.
// A group takes a tile of whole rows.
#include "sort/common.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sort_short_rows(const Work work, __global const WORD *source, RESULT_PARAMETERS) {
    __local WORD keys[GROUP_SIZE * PER_ITEM];
    const long start = own_group(&work) * work.tile;
    const int count = tile_count(&work, work.size - start), length = work.length;
    source += work.source_offset + start;

    for (int i = get_local_id(0); i < count; i += GROUP_SIZE) keys[i] = key_of(&work, source[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_local_id(0); i < count; i += GROUP_SIZE) {
        const int column = (uint)i % (uint)length, row_start = i - column;
        const WORD key = keys[i];
        int place = 0;
        for (int other = 0; other < length; other++) {
            const WORD other_key = keys[row_start + other];
            place += (other_key < key) | ((other_key == key) & (other < column));
        }
        emit(&work, values, indices, start + row_start + place, source[i], column);
    }
}
