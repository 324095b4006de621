// A reduction on a CPU: one work-item does a group's work, and its lanes are a private array.
// The lanes are chosen so that a box is a range of consecutive elements. Adding a range to an
// array of accumulators vectorises without reordering any sum.
//
// LANES  room for accumulators
#include "fusion/cpu_run.cl"
#include "reduction/common.cl"

#define ACCUMULATE(i, out) \
    SET_LANE(walked + i, combine(GET_LANE(walked + i), partial(out.reduced, out.index)))

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void reduce(WORK_PARAMETER RESULT_PARAMETERS OPERAND_PARAMETERS) {
    value_t lane_values[LANES];
    WITH_INDEX(long lane_indices[LANES];)
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const Box group = split_number(get_global_id(0), work.group_numbering);
    const Box corner = corner_of(&work, group);
    const index_t outers = smaller(work.lanes.outer, work.size.outer - corner.outer);
    const index_t inners = smaller(work.lanes.inner, work.size.inner - corner.inner);
    const index_t end = smaller(corner.reduced + work.lanes.reduced * work.depth, work.size.reduced);
    const index_t per_outer = work.lanes.reduced * inners;

    for (index_t lane = 0; lane < outers * per_outer; lane++)
        SET_LANE(lane, partial(identity, NO_INDEX))

    for (index_t reduced = corner.reduced; reduced < end; reduced += work.lanes.reduced) {
        const index_t first = linear_index(&work, corner.outer, reduced, corner.inner);
        const index_t count = outers * smaller(work.lanes.reduced, end - reduced) * inners;
        WALK(geometry, first, count, ACCUMULATE)
    }

    for (index_t live = work.lanes.reduced; live > 1;) {
        const index_t kept = (live + 1) / 2, apart = kept * inners, pairs = (live - kept) * inners;
        if (pairs < outers) {  // Many short sums: make the long loop the inner one.
            for (index_t pair = 0; pair < pairs; pair++)
                for (index_t lane = pair; lane < outers * per_outer; lane += per_outer)
                    SET_LANE(lane, combine(GET_LANE(lane), GET_LANE(lane + apart)))
        } else {
            for (index_t first = 0; first < outers * per_outer; first += per_outer)
                for (index_t lane = first; lane < first + pairs; lane++)
                    SET_LANE(lane, combine(GET_LANE(lane), GET_LANE(lane + apart)))
        }
        live = kept;
    }

    for (index_t inner = 0; inner < inners; inner++)
        for (index_t outer = 0; outer < outers; outer++)
            WRITE_RESULT(
                result_index(&work, corner.outer + outer, group.reduced, corner.inner + inner),
                GET_LANE(outer * per_outer + inner))
}
