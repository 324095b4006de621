// What every sorting kernel shares. They sort the rows of a contiguous matrix, stably.
//
// Elements move as raw words and are never changed. Their order is that of an unsigned key, which
// is worked out wherever it is needed, so all dtypes of one size share their kernels.
//
//     short rows   each element counts those that come before it             short_rows.cl
//     medium rows  a radix sort of a tile of whole rows, in fast memory      */tile.cl
//     long rows    for each byte of the key: count the digits of each tile,  */count.cl
//                  sum the counts over the tiles, and scatter                */scatter.cl
//
// WORD                  the unsigned type of an element's size
// INDEX                 the unsigned type that holds a row's length
// GROUP_SIZE, PER_ITEM  their product is the most that a group holds at once
#pragma once
#include "math/types.cl"

#define DIGITS 256
#define WORD_BITS (8 * (int)sizeof(WORD))
#define SIGN ((WORD)((WORD)1 << (WORD_BITS - 1)))

typedef struct {
    long first_group;  // Of this launch, where a watchdog calls for several.
    ulong flip;        // The bits to invert: for a signed dtype, or for descending order.
    ulong infinity;    // Its bits, or 0 for an integer dtype.
    long size, length;
    long tile;           // Elements for each group.
    long tiles;          // In a long row.
    long shift;          // Of the digit that this pass over long rows sorts by.
    long source_offset;  // In elements.
    long has_indices;    // An earlier pass has left each element's first place.
    long stores_values;
    long index_bytes;  // Of the indices to store, or 0 for none.
} Work;

#define RESULT_PARAMETERS __global WORD *values, __global uint *indices

// Both zeros have one key, and so have all NaNs: the largest, in either direction.
INLINE WORD key_of(const Work *work, const WORD value) {
    const WORD flipped = value ^ (WORD)work->flip, magnitude = value & (WORD)~SIGN;
    const WORD number = flipped & SIGN ? SIGN - magnitude : SIGN + magnitude;
    const WORD real = magnitude > (WORD)work->infinity ? (WORD)~(WORD)0 : number;
    return (WORD)work->infinity ? real : flipped;
}

INLINE uint digit_of(const Work *work, const WORD value, const int shift) {
    return (uint)(key_of(work, value) >> shift) & (DIGITS - 1);
}

INLINE void emit(const Work *work, RESULT_PARAMETERS, const long at, const WORD value,
                 const INDEX index) {
    if (work->stores_values) values[at] = value;
    if (work->index_bytes == 4) indices[at] = index;
    if (work->index_bytes == 8) ((__global ulong *)indices)[at] = index;
}

INLINE long own_group(const Work *work) { return work->first_group + get_group_id(0); }

// How many of `left` elements one group takes.
INLINE int tile_count(const Work *work, const long left) {
    return left < work->tile ? left : work->tile;
}

// A piece of a long row.
typedef struct {
    long row_start;
    INDEX column;
    int count;
    long counts, row_counts;  // Where the digits' counts are for this tile, and for the row's last.
} Piece;

INLINE Piece find_piece(const Work *work) {
    const uint group = own_group(work), row = group / (uint)work->tiles;
    Piece piece;
    piece.row_start = row * work->length;
    piece.column = (group - row * work->tiles) * work->tile;
    piece.count = tile_count(work, work->length - piece.column);
    piece.counts = (long)group * DIGITS;
    piece.row_counts = ((row + 1) * work->tiles - 1) * DIGITS;
    return piece;
}

// How often the row has `digit` before this piece. `sums` are the counts, summed over the tiles.
INLINE INDEX count_before(const Piece *piece, __global const INDEX *sums, const int digit) {
    return piece->column ? sums[piece->counts - DIGITS + digit] : 0;
}
