// Sorts a tile of whole rows in local memory: by each byte of the key, and last by the row.
#include "sort/gpu/rank.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sort_tile(const Work work, __global const WORD *source, RESULT_PARAMETERS) {
    __local Shared shared;
    const int item = get_local_id(0);
    const long start = own_group(&work) * work.tile;
    const int count = tile_count(&work, work.size - start);
    const uint length = work.length;

    EACH_ELEMENT shared.tags[item * (PER_ITEM + 2) + e] = item * PER_ITEM + e;
    load_tile(&shared, source + work.source_offset + start, count);

    const int end = count > length ? WORD_BITS + 8 : WORD_BITS;
    for (int shift = 0; shift < end; shift += 8) {
        uint tags[PER_ITEM];
        take_own_tags(&shared, tags);
        EACH_ELEMENT {
            const uint position = tags[e] & POSITION_MASK;
            const uint digit = shift < WORD_BITS
                                   ? digit_of(&work, value_at(&shared, position), shift)
                                   : position / length;
            tags[e] = make_tag(position, digit, count);
        }
        sort_by_byte(&shared, tags);
    }

    for (int place = item; place < count; place += GROUP_SIZE) {
        const uint position = position_at(&shared, place);
        emit(&work, values, indices, start + place, value_at(&shared, position), position % length);
    }
}
