// A reduction on a GPU: each lane is a work-item.
//
// UNROLL  elements whose loads an item has in flight at once
#include "reduction/common.cl"

#define TAIL (UNROLL < 4 ? UNROLL : 4)

// Adds the e-th element of a batch if it `exists`.
#define ACCUMULATE(batch, exists)                                          \
    {                                                                      \
        Position position[batch];                                          \
        Inputs in[batch];                                                  \
        _Pragma("unroll") for (int e = 0; e < batch; e++) {                \
            position[e] = locate(geometry, RANK, linear + e * step);       \
            if (exists) fetch(&in[e], position[e] OPERANDS);               \
        }                                                                  \
        _Pragma("unroll") for (int e = 0; e < batch; e++) {                \
            if (exists) {                                                  \
                const Outputs out = evaluate(&in[e], false OPERANDS);      \
                store(position[e], &out OPERANDS);                         \
                merge(total, out.reduced, out.index);                      \
            }                                                              \
        }                                                                  \
    }

// Reduces `count` elements, `step` apart. All loads of a batch are in flight together.
INLINE void accumulate(const Geometry *geometry, index_t linear, const index_t step, int count,
                       Partial *total OPERAND_PARAMETERS) {
#pragma unroll 1
    for (; count >= UNROLL; count -= UNROLL, linear += UNROLL * step) ACCUMULATE(UNROLL, true)
#pragma unroll 1
    for (; count > 0; count -= TAIL, linear += TAIL * step) ACCUMULATE(TAIL, e < count)
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void reduce(WORK_PARAMETER RESULT_PARAMETERS OPERAND_PARAMETERS) {
    __local value_t lane_values[GROUP_SIZE];
    WITH_INDEX(__local long lane_indices[GROUP_SIZE];)
    const Work work = PASSED_WORK;
    const int item = get_local_id(0);
    const Box group = split_number(get_group_id(0), work.group_numbering);
    const Box corner = corner_of(&work, group), lane = split_number(item, work.lane_numbering);
    const index_t outer = corner.outer + lane.outer, inner = corner.inner + lane.inner;
    const index_t first = corner.reduced + lane.reduced;
    const bool has_result =
        lane.outer < work.lanes.outer && outer < work.size.outer && inner < work.size.inner;

    Partial total = partial(identity, NO_INDEX);
    if (has_result && first < work.size.reduced) {
        const index_t left = quotient(work.size.reduced - first - 1, work.lane_numbering.reduced) + 1;
        accumulate(&work.geometry, linear_index(&work, outer, first, inner),
                   work.lanes.reduced * work.size.inner, min(left, work.depth), &total OPERANDS);
    }

    // In each round, the upper lanes publish their totals and the lower ones take them.
    for (int live = work.lanes.reduced; live > 1;) {
        const int kept = (live + 1) / 2;
        if (lane.reduced >= kept && lane.reduced < live) SET_LANE(item, total)
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_result && lane.reduced + kept < live) {
            const Partial upper = GET_LANE(item + kept * work.lanes.inner);
            merge(&total, upper.value, upper.index);
        }
        live = kept;
    }
    if (has_result && lane.reduced == 0)
        WRITE_RESULT(result_index(&work, outer, group.reduced, inner), total)
}
