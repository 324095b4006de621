// An elementwise expression or a copy, on a CPU. A work-item takes a whole tile: long rows, or a
// square that stays in cache if an input is transposed.
#include "fusion/cpu_run.cl"
#include "fusion/tiles.cl"

// A hard argument slows down only its own run.
#define LONGEST_RUN (HAS_TWO_SPEEDS ? 512 : 1 << 30)
#define NOTHING_MORE(i, out)

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void elementwise(WORK_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const Tile tile = find_tile(&work, get_global_id(0));

    for (index_t row = 0; row < tile.rows; row++) {
        const Position row_start = move(tile.corner, &geometry->axis[RANK - 2], row);
        for (index_t column = 0; column < tile.columns; column += LONGEST_RUN) {
            const Position start = move_inner(row_start, geometry, column);
            const index_t left = tile.columns - column;
            const index_t length = left < LONGEST_RUN ? left : LONGEST_RUN;
            RUN(geometry, start, length, NOTHING_MORE)
        }
    }
}
