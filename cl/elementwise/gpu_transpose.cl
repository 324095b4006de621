// An elementwise expression or a copy with transposed inputs, on a GPU. Those are read down the
// columns of a tile into local memory, so that every global access is coalesced.
//
// TILE_AREA        elements of a tile; its sides are powers of two, and at least 2
// STAGED_LOADS(X)  X(name, dtype, buffer, view, class) for each transposed input
#include "fusion/expression.cl"
#include "fusion/tiles.cl"

#define PER_ITEM (TILE_AREA / GROUP_SIZE)
#define EACH_ELEMENT _Pragma("unroll") for (int e = 0; e < PER_ITEM; e++)

typedef struct {
    int row, column;
    int slot;  // In local memory, where rows are padded by one against bank conflicts.
    bool is_inside;
    Position position;
} Cell;

INLINE Cell find_cell(const Work *work, const Tile *tile, const int e, const bool by_column) {
    const int number = e * GROUP_SIZE + get_local_id(0);
    const int side = by_column ? work->tile_rows : work->tile_columns;
    const int fast = number & (side - 1), slow = number >> (31 - clz(side));
    Cell cell;
    cell.row = by_column ? fast : slow;
    cell.column = by_column ? slow : fast;
    cell.slot = cell.row * ((int)work->tile_columns + 1) + cell.column;
    cell.is_inside = cell.row < tile->rows && cell.column < tile->columns;
    const Position row_start = move(tile->corner, &work->geometry.axis[RANK - 2], cell.row);
    cell.position = move_inner(row_start, &work->geometry, cell.column);
    return cell;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void elementwise(WORK_PARAMETER OPERAND_PARAMETERS) {
#define DECLARE(name, dtype, buffer, view, class) \
    __local dtype##_stored staged_##name[TILE_AREA * 3 / 2];
    STAGED_LOADS(DECLARE)
    const Work work = PASSED_WORK;
    const Tile tile = find_tile(&work, get_group_id(0));

    // Start the other inputs' loads before the barrier. The compiler drops those that are staged.
    Inputs in[PER_ITEM];
    EACH_ELEMENT {
        const Cell cell = find_cell(&work, &tile, e, false);
        if (cell.is_inside) fetch(&in[e], cell.position OPERANDS);
    }

#define STAGE(name, dtype, buffer, view, class)                                               \
    {                                                                                         \
        dtype##_stored loaded[PER_ITEM];                                                      \
        EACH_ELEMENT {                                                                        \
            const Cell cell = find_cell(&work, &tile, e, true);                               \
            const index_t at = AT(cell.position, view, class);                                \
            loaded[e] = buffer[cell.is_inside ? at : AT(tile.corner, view, class)];           \
        }                                                                                     \
        EACH_ELEMENT staged_##name[find_cell(&work, &tile, e, true).slot] = loaded[e];        \
    }
    STAGED_LOADS(STAGE)
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_ELEMENT {
        const Cell cell = find_cell(&work, &tile, e, false);
#define UNSTAGE(name, dtype, buffer, view, class) \
    in[e].name = load_##dtype(staged_##name[cell.slot]);
        STAGED_LOADS(UNSTAGE)
        if (cell.is_inside) EVALUATE_AND_STORE(&in[e], cell.position)
    }
}
