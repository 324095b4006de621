// Rows on a GPU: `lanes` neighbouring items share one.
#include "rows/common.cl"

// Each item has at least this many elements of a row of 8 or more. Their inputs stay in registers.
#define KEPT 8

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
// up to four such rounds at once, on `parts` values that are `apart`.
#define FOLD_PARTS(dtype, combine, first, parts, apart, total)                          \
    {                                                                                   \
        dtype##_t part[16];                                                             \
        part[0] = (first)[0];                                                           \
        _Pragma("unroll") for (int p = 1; p < 16; p++) {                                \
            if (p < parts) part[p] = (first)[p * apart];                                \
        }                                                                               \
        _Pragma("unroll") for (int pairs = 8; pairs > 0; pairs /= 2) {                  \
            _Pragma("unroll") for (int p = 0; p < pairs; p++) {                         \
                if (pairs < parts) part[p] = combine(part[p], part[p + pairs]);         \
            }                                                                           \
        }                                                                               \
        total = part[0];                                                                \
    }

// A few lanes fold most of the way. Then every lane folds their results, and so has the total.
#define FOLD_LANES(dtype, combine, shared, total)                                 \
    shared[0][item] = total;                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                 \
    if (lane < few) {                                                             \
        FOLD_PARTS(dtype, combine, shared[0] + item, each_of_few, few, total)     \
        shared[1][item] = total;                                                  \
    }                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                 \
    FOLD_PARTS(dtype, combine, shared[1] + item - lane, few, 1, total)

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
    const int few = max((int)work.lanes / 16, 1), each_of_few = min((int)work.lanes, 16);
    const index_t row = (index_t)get_group_id(0) * work.rows_each + (item >> (31 - clz((int)work.lanes)));

    // Items past the last row or column repeat it, so that all reach the barriers with no branch.
    const Position row_start = locate(geometry, RANK, min(row, work.rows - 1) * work.length);
    Inputs kept[KEPT], later;
    EACH_KEPT {
        const index_t column = min(lane + e * work.lanes, work.length - 1);
        fetch(&kept[e], move_inner(row_start, geometry, column) OPERANDS);
    }
    ROWS(CLEAR_TOTAL)
    ROWS(REDUCE_ROW)
    // No store may overtake another item's load of the same row.
    barrier(CLK_GLOBAL_MEM_FENCE);
    const index_t stored_columns = row < work.rows ? work.stored_columns : 0;
    EACH_COLUMN(stored_columns, store(move_inner(row_start, geometry, column), &out OPERANDS))
}
