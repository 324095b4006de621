// Moves one piece of a long row to where its digits belong. The piece is sorted in local memory
// first, so that neighbouring items write neighbouring elements.
#include "sort/gpu/rank.cl"

#define OWN_DIGITS (DIGITS / GROUP_SIZE)

// For each digit, how far its elements are from their places in the sorted piece. Before them come
// the smaller digits of all other pieces, and the same digit of earlier pieces.
INLINE void find_distances(__local Shared *shared, const Piece *piece, __global const INDEX *sums,
                           __local INDEX *distances) {
    const int first = get_local_id(0) * OWN_DIGITS;
    INDEX elsewhere = 0, total;
    for (int d = first; d < first + OWN_DIGITS; d++) {
        const INDEX before = count_before(piece, sums, d);
        distances[d] = elsewhere + before;
        elsewhere += sums[piece->row_counts + d] - (sums[piece->counts + d] - before);
    }
    const INDEX smaller = sum_before(shared, elsewhere, &total);
    for (int d = first; d < first + OWN_DIGITS; d++) distances[d] += smaller;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sort_scatter(const Work work, __global const WORD *source, __global const INDEX *first_places,
                  __global const INDEX *sums, RESULT_PARAMETERS) {
    __local Shared shared;
    __local INDEX distances[DIGITS];
    const int item = get_local_id(0);
    const Piece piece = find_piece(&work);
    const long start = piece.row_start + piece.column;

    load_tile(&shared, source + work.source_offset + start, piece.count);
    find_distances(&shared, &piece, sums, distances);

    uint tags[PER_ITEM];
    EACH_ELEMENT {
        const uint position = item * PER_ITEM + e;
        const uint digit = digit_of(&work, value_at(&shared, position), work.shift);
        tags[e] = make_tag(position, digit, piece.count);
    }
    sort_by_byte(&shared, tags);

    INDEX moved[PER_ITEM];  // All loads are in flight before the first store.
    EACH_ELEMENT {
        const uint position = tags[e] = position_at(&shared, e * GROUP_SIZE + item);
        const bool is_stored = work.has_indices && position < piece.count;
        moved[e] = is_stored ? first_places[start + position] : piece.column + position;
    }
    EACH_ELEMENT {
        const int place = e * GROUP_SIZE + item;
        const WORD value = value_at(&shared, tags[e]);
        const INDEX column = distances[digit_of(&work, value, work.shift)] + place;
        if (place < piece.count)
            emit(&work, values, indices, piece.row_start + column, value, moved[e]);
    }
}
