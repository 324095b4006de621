// Rows on a GPU: `lanes` neighbouring items share one.
//
// KEPT  the elements of an item whose inputs stay in registers; most items have no more
#include "rows/common.cl"

#define EACH_KEPT _Pragma("unroll") for (int e = 0; e < KEPT; e++)

// Runs `body` with `out` and `column` for this item's elements below `end`, in order.
#define EACH_COLUMN(end, body)                                                              \
    EACH_KEPT {                                                                             \
        const index_t column = lane + e * work.lanes;                                       \
        const Outputs out = evaluate(&kept[e], false OPERANDS);                             \
        if (column < end) body;                                                             \
    }                                                                                       \
    for (index_t column = lane + KEPT * work.lanes; column < end; column += work.lanes) {   \
        fetch(&later, move_inner(row_start, geometry, column) OPERANDS);                    \
        const Outputs out = evaluate(&later, false OPERANDS);                               \
        body;                                                                               \
    }

// A plain reduction adds the upper half of the lanes to the lower half until one is left. This does
// up to three such rounds for each barrier. Every lane takes part in the last, and so has the total.
#define FOLD_LANES(dtype, combine, shared, total)                                       \
    for (int live = work.lanes, turn = 0; live > 1; turn++) {                           \
        const int apart = max(live / 8, 1), parts = min(live, 8);                       \
        if (lane < live) shared[turn & 1][item] = total;                                \
        barrier(CLK_LOCAL_MEM_FENCE);                                                   \
        if (lane < apart || apart == 1) {                                               \
            const int first = apart == 1 ? item - lane : item;                          \
            dtype##_t part[8];                                                          \
            _Pragma("unroll") for (int p = 0; p < 8; p++)                               \
                part[p] = shared[turn & 1][first + (p < parts ? p * apart : 0)];        \
            _Pragma("unroll") for (int pairs = 4; pairs > 0; pairs /= 2) {              \
                _Pragma("unroll") for (int p = 0; p < pairs; p++)                       \
                    if (pairs < parts) part[p] = combine(part[p], part[p + pairs]);     \
            }                                                                           \
            total = part[0];                                                            \
        }                                                                               \
        live = apart;                                                                   \
    }

#define DECLARE_SHARED(number, dtype, combine, identity) \
    __local dtype##_t shared##number[2][GROUP_SIZE];

#define REDUCE_ROW(number, dtype, combine, identity)                       \
    {                                                                      \
        dtype##_t total = identity;                                        \
        EACH_COLUMN(work.length, total = combine(total, out.term##number)) \
        FOLD_LANES(dtype, combine, shared##number, total)                  \
        EACH_KEPT kept[e].total##number = total;                           \
        later.total##number = total;                                       \
    }

#define CLEAR_TOTAL(number, dtype, combine, identity) \
    EACH_KEPT kept[e].total##number = identity;       \
    later.total##number = identity;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void rows(WORK_PARAMETER OPERAND_PARAMETERS) {
    ROWS(DECLARE_SHARED)
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const int item = get_local_id(0), lane = item & (work.lanes - 1);
    const index_t row = (index_t)get_group_id(0) * work.rows_each + (item >> (31 - clz((int)work.lanes)));

    // Items past the last row or column repeat it, so that all reach the barriers with no branch.
    const Position row_start = locate(geometry, RANK, min(row, work.rows - 1) * work.length);
    Inputs kept[KEPT], later;
#define FETCH_KEPT                                                          \
    EACH_KEPT {                                                             \
        const index_t column = min(lane + e * work.lanes, work.length - 1); \
        fetch(&kept[e], move_inner(row_start, geometry, column) OPERANDS);  \
    }
    FETCH_KEPT
    ROWS(CLEAR_TOTAL)
    ROWS(REDUCE_ROW)
    // Inputs that only the results need are fetched now, and so have held no registers.
    FETCH_KEPT
    // No store may overtake another item's load of the same row.
    barrier(CLK_GLOBAL_MEM_FENCE);
    const index_t stored_columns = row < work.rows ? work.stored_columns : 0;
    EACH_COLUMN(stored_columns, store(move_inner(row_start, geometry, column), &out OPERANDS))
}
