// A scan along an outer axis on a GPU: an item walks a part by itself.
#include "fusion/gpu_batch.cl"
#include "scan/common.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void scan(WORK_PARAMETER SCAN_PARAMETERS OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Part part = find_part(&work, get_global_id(0));
    if (part.outer >= work.outer) return;
    const bool has_carry = part.number > 0 && !work.only_totals;
    value_t before = 0, total = 0;
    if (has_carry) before = carries[total_row(&work, part.outer, part.number - 1) + part.across];

    for (index_t step = part.begin; step < part.end; step += BATCH) {
        Outputs out[BATCH];
        evaluate_batch(out, &work.geometry, operand_row(&work, part.outer, 0) + part.across,
                       work.inner, step, 1, part.end - 1 OPERANDS);
        EACH_ELEMENT if (step + e < part.end) {
            total = step + e == part.begin ? out[e].reduced : COMBINE(total, out[e].reduced);
            if (!work.only_totals)
                results[result_row(&work, part.outer, step + e) + part.across] =
                    has_carry ? COMBINE(before, total) : total;
        }
    }
    if (work.only_totals) results[total_row(&work, part.outer, part.number) + part.across] = total;
}
