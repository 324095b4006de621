// Cuts the two innermost axes into tiles, one for each work-group.
#pragma once
#include "fusion/geometry.cl"

typedef struct {
    Geometry geometry;
    index_t tile_rows, tile_columns;
    index_t tiles_down, tiles_across;
} Work;

typedef struct {
    Position corner;
    index_t rows, columns;  // Fewer at the far edges.
} Tile;

INLINE Tile find_tile(const Work *work, const index_t number) {
    const Geometry *geometry = &work->geometry;
    const Axis *down = &geometry->axis[RANK - 2], *across = &geometry->axis[RANK - 1];
    const index_t band = number / work->tiles_across;
    const index_t plane = RANK == 2 ? 0 : band / work->tiles_down;
    const index_t row = (band - plane * work->tiles_down) * work->tile_rows;
    const index_t column = (number - band * work->tiles_across) * work->tile_columns;
    Tile tile;
    tile.corner = move_inner(move(locate(geometry, RANK - 2, plane), down, row), geometry, column);
    tile.rows = min(work->tile_rows, down->size.value - row);
    tile.columns = min(work->tile_columns, across->size.value - column);
    return tile;
}
