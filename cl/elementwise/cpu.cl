// An elementwise expression or a copy, on a CPU. A work-item takes a whole tile: long rows, or a
// square that stays in cache if an input is transposed.
//
// CHECKS_FIRST  the destination is also an input, so a run cannot simply be done again
#include "fusion/cpu_run.cl"
#include "fusion/tiles.cl"

// A hard argument slows down only its own run.
#define LONGEST_RUN (HAS_TWO_SPEEDS ? 512 : ENDLESS)
#define NOTHING_MORE(i, out)
#define NOTE_IF_HARD(i, out) is_hard |= out.is_hard

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void elementwise(WORK_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const Tile tile = find_tile(&work, get_global_id(0));

    for (index_t row = 0; row < tile.rows; row++) {
        const Position row_start = move(tile.corner, &geometry->axis[RANK - 2], row);
        for (index_t column = 0, length; column < tile.columns; column += length) {
            const Position start = move_inner(row_start, geometry, column);
            length = smaller(tile.columns - column, LONGEST_RUN);
            length = run_length(geometry, start, length OPERANDS);
#if HAS_TWO_SPEEDS && !CHECKS_FIRST
            int is_hard = 0;
            VECTORISE
            RUN_AT_SPEED(true, geometry, start, length, NOTE_IF_HARD)
            if (is_hard) RUN_AT_SPEED(false, geometry, start, length, NOTHING_MORE)
#else
            RUN(geometry, start, length, NOTHING_MORE)
#endif
        }
    }
}
