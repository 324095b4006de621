// A scan along the innermost axis on a GPU: a part is the tile of one group.
#include "fusion/gpu_batch.cl"
#include "scan/common.cl"
#include "scan/group.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void scan(WORK_PARAMETER SCAN_PARAMETERS OPERAND_PARAMETERS) {
    __local value_t tile[PADDED_TILE], lanes[2 * GROUP_SIZE];
    const Work work = PASSED_WORK;
    const Part part = find_part(&work, get_group_id(0));
    const int item = get_local_id(0), count = part.end - part.begin;
    const bool has_carry = part.number > 0 && !work.only_totals;
    value_t before = 0;
    if (has_carry) before = carries[total_row(&work, part.outer, part.number - 1)];

    EVALUATE_TILE(out, &work.geometry, operand_row(&work, part.outer, part.begin), count)
    EACH_ELEMENT tile[SLOT_AS_LOADED] = out[e].reduced;
    barrier(CLK_LOCAL_MEM_FENCE);

    value_t own[BATCH];
    EACH_ELEMENT own[e] = tile[SLOT_IN_BATCH];
    EACH_ELEMENT if (e > 0) own[e] = COMBINE(own[e - 1], own[e]);
    __local const value_t *scanned = scan_group(lanes, own[BATCH - 1]);

    if (item > 0) before = has_carry ? COMBINE(before, scanned[item - 1]) : scanned[item - 1];
    if (!work.only_totals)
        EACH_ELEMENT tile[SLOT_IN_BATCH] = has_carry || item > 0 ? COMBINE(before, own[e]) : own[e];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!work.only_totals) {
        __global value_t *to = results + result_row(&work, part.outer, part.begin);
        EACH_ELEMENT if (IN_TILE < count) to[IN_TILE] = tile[SLOT_AS_LOADED];
    } else if (item == 0) {
        results[total_row(&work, part.outer, part.number)] = scanned[GROUP_SIZE - 1];
    }
}
