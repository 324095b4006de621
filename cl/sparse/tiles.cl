// How the products divide a matrix in compressed rows into tiles of equal work.
//
//   INDEX  int or long
//
// Each row and each entry counts as one step, and a tile is a range of steps, so neither long rows
// nor empty ones leave a group with more to do than another. Tile t lies between cuts t and t + 1.
// It finishes the rows from that of its first cut up to, but without, that of its second. What it
// holds of that last row is its *carry*, which `sparse_join` adds to the row's result afterwards.
#pragma once

typedef INDEX index_t;

typedef struct {
    index_t row;
    index_t entry;      // The first one after the cut.
    index_t is_inside;  // Whether some of the row's entries lie before the cut.
} Cut;
