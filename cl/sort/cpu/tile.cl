// Sorts a tile of whole rows in the cache: by each byte of the key, and last by the row.
// Only the elements' positions move.
#include "sort/common.cl"

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sort_tile(const Work work, __global const WORD *source, RESULT_PARAMETERS) {
    const long start = own_group(&work) * work.tile;
    const int count = tile_count(&work, work.size - start), length = work.length;
    source += work.source_offset + start;

    ushort orders[2][PER_ITEM], *order = orders[0], *spare = orders[1];
    for (int i = 0; i < count; i++) order[i] = i;

    for (int shift = 0; shift <= WORD_BITS; shift += 8) {
        uchar digits[PER_ITEM];
        if (shift < WORD_BITS) {
            for (int i = 0; i < count; i++) digits[i] = digit_of(&work, source[i], shift);
        } else {
            for (int row = 0, i = 0; i < count; row++)
                for (int column = 0; column < length; column++) digits[i++] = row;
        }
        int differs = 0;
        for (int i = 0; i < count; i++) differs |= digits[i] ^ digits[0];
        if (!differs) continue;

        uint next[DIGITS] = {0};
        for (int i = 0; i < count; i++) next[digits[i]]++;
        for (uint d = 0, sum = 0; d < DIGITS; d++) {
            sum += next[d];
            next[d] = sum - next[d];
        }
        for (int i = 0; i < count; i++) spare[next[digits[order[i]]]++] = order[i];
        ushort *sorted = spare;
        spare = order;
        order = sorted;
    }

    for (int row_start = 0; row_start < count; row_start += length)
        for (int i = row_start; i < row_start + length; i++)
            emit(&work, values, indices, start + i, source[order[i]], order[i] - row_start);
}
