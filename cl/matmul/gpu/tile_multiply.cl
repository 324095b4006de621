// One item's share of a tile: ITEM_M x ITEM_N sums in registers.
#pragma once
#include "matmul/gpu/tile_load.cl"

// Where an item's first run of rows and first run of columns lie in the tile.
typedef struct {
    uint row, column;
} Place;

// 32 neighbouring items cover a patch of 4 x 8 places, so that between them they read few distinct
// runs. They take the places in Z order, in which local memory serves two items with one read.
INLINE Place place_of_item(void) {
    const uint item = get_local_id(0) % ITEMS, patch = item / 32, patches_across = ITEMS_N / 8;
    const Place place = {
        RUN * (patch / patches_across * 4 + item / 16 % 2 * 2 + item % 2),
        RUN * (patch % patches_across * 8 + item / 2 % 8),
    };
    return place;
}

// An item's runs are interleaved with those of the other items, which avoids bank conflicts.
INLINE int row_offset(int i) { return i / RUN * RUN * ITEMS_M + i % RUN; }
INLINE int column_offset(int j) { return j / RUN * RUN * ITEMS_N + j % RUN; }

// What an item needs of A and B for one step along K.
typedef struct {
    SumRun a[ITEM_M / RUN], b[ITEM_N / RUN];
} Fragments;

INLINE void read_fragments(Fragments *fragments, __local const sum_t *a_slab,
                           __local const sum_t *b_slab, Place place, int step) {
    a_slab = a_slab + place.row + step * PITCH(TILE_M);
    b_slab = b_slab + place.column + step * PITCH(TILE_N);
    UNROLL for (int i = 0; i < ITEM_M; i += RUN)
        fragments->a[i / RUN].whole = *(__local const sum_run_t *)(a_slab + row_offset(i));
    UNROLL for (int j = 0; j < ITEM_N; j += RUN)
        fragments->b[j / RUN].whole = *(__local const sum_run_t *)(b_slab + column_offset(j));
}

// The rows are walked back and forth, so each multiply-add shares an operand with the one before.
INLINE void multiply_fragments(sum_t sums[ITEM_M][ITEM_N], const Fragments *fragments) {
    UNROLL for (int i = 0; i < ITEM_M; i++) {
        UNROLL for (int across = 0; across < ITEM_N; across++) {
            const int j = i % 2 ? ITEM_N - 1 - across : across;
            sums[i][j] = multiply_add(fragments->a[i / RUN].at[i % RUN],
                                      fragments->b[j / RUN].at[j % RUN], sums[i][j]);
        }
    }
}
