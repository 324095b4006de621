// Rows on a CPU: a work-item takes several, one after another.
//
// LANES  room for accumulators
#include "fusion/cpu_run.cl"
#include "rows/common.cl"

// Runs `body` with `out` and `position` for the `count` elements from column `first` on.
#define EACH_COLUMN(first, count, body)                                         \
    for (index_t walked = 0, in_run; walked < count; walked += in_run) {        \
        const Position start = move_inner(row_start, geometry, first + walked); \
        in_run = run_length(geometry, start, count - walked OPERANDS);          \
        VECTORISE                                                               \
        for (index_t i = 0; i < in_run; i++) {                                  \
            Inputs in = totals;                                                 \
            fetch_in_run(&in, geometry, start, i OPERANDS);                     \
            const Outputs out = evaluate(&in, false OPERANDS);                  \
            body;                                                               \
        }                                                                       \
    }

#define REDUCE_ROW(number, dtype, combine, identity)                                               \
    {                                                                                              \
        dtype##_t lanes[LANES];                                                                    \
        for (index_t lane = 0; lane < work.lanes; lane++) lanes[lane] = identity;                  \
        for (index_t first = 0; first < work.length; first += work.lanes) {                        \
            const index_t count = smaller(work.lanes, work.length - first);                        \
            EACH_COLUMN(first, count, lanes[walked + i] = combine(lanes[walked + i], out.term##number)) \
        }                                                                                          \
        for (index_t live = work.lanes, kept; live > 1; live = kept) {                             \
            kept = (live + 1) / 2;                                                                 \
            VECTORISE                                                                              \
            for (index_t lane = 0; lane < live - kept; lane++)                                     \
                lanes[lane] = combine(lanes[lane], lanes[lane + kept]);                            \
        }                                                                                          \
        totals.total##number = lanes[0];                                                           \
    }

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void rows(WORK_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const index_t begin = get_global_id(0) * work.rows_each;
    for (index_t row = begin; row < smaller(begin + work.rows_each, work.rows); row++) {
        const Position row_start = locate(geometry, RANK, row * work.length);
        Inputs totals = {0};
        ROWS(REDUCE_ROW)
        EACH_COLUMN(0, work.stored_columns, store(move_inner(start, geometry, i), &out OPERANDS))
    }
}
