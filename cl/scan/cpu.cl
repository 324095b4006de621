// A scan on a CPU. Runs of the operand are evaluated into a private array, in a loop that LLVM
// vectorises, and scanned from there.
//
// RUN_LENGTH  of that array; `depth` is a multiple of it unless there is only one part
#include "fusion/cpu_run.cl"
#include "scan/common.cl"

#define KEEP(i, out) run[walked + i] = out.reduced

// Only one operation in eight waits for the one before it.
INLINE value_t total_of_run(const value_t *run) {
#define PAIR(i) COMBINE(run[i], run[i + 1])
#define EIGHT(i) COMBINE(COMBINE(PAIR(i), PAIR(i + 2)), COMBINE(PAIR(i + 4), PAIR(i + 6)))
    value_t total = EIGHT(0);
    for (int i = 8; i < RUN_LENGTH; i += 8) total = COMBINE(total, EIGHT(i));
    return total;
}

// Continues from `total` unless the run `is_first`, and returns the new total.
INLINE value_t scan_run(const value_t *run, const index_t count, const bool is_first, value_t total,
                        __global const value_t *carry, __global value_t *to) {
    total = is_first ? run[0] : COMBINE(total, run[0]);
    if (carry) {
        const value_t before = *carry;
        to[0] = COMBINE(before, total);
        for (index_t i = 1; i < count; i++) to[i] = COMBINE(before, total = COMBINE(total, run[i]));
    } else {
        to[0] = total;
        for (index_t i = 1; i < count; i++) to[i] = total = COMBINE(total, run[i]);
    }
    return total;
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void scan(WORK_PARAMETER SCAN_PARAMETERS OPERAND_PARAMETERS) {
    value_t run[RUN_LENGTH], totals[RUN_LENGTH];
    const Work work = PASSED_WORK;
    const Part part = find_part(&work, get_global_id(0));
    const bool is_along_run = work.inner == 1;
    const index_t column = part.across * RUN_LENGTH;
    const index_t width = smaller(RUN_LENGTH, work.inner - column);
    const index_t first = part.outer * work.scans_each;

    for (index_t outer = first; outer < smaller(first + work.scans_each, work.outer); outer++) {
        __global const value_t *carry =
            part.number ? carries + total_row(&work, outer, part.number - 1) + column : 0;
        for (index_t step = part.begin; step < part.end; step += is_along_run ? RUN_LENGTH : 1) {
            const index_t count = is_along_run ? smaller(RUN_LENGTH, part.end - step) : width;
            const bool is_first = step == part.begin;
            WALK(&work.geometry, operand_row(&work, outer, step) + column, count, KEEP)

            if (is_along_run && work.only_totals) {
                const value_t total = total_of_run(run);
                totals[0] = is_first ? total : COMBINE(totals[0], total);
                continue;
            }
            __global value_t *to = results + result_row(&work, outer, step) + column;
            if (is_along_run) {
                totals[0] = scan_run(run, count, is_first, totals[0], carry, to);
                continue;
            }
            for (index_t i = 0; i < width; i++) {
                totals[i] = is_first ? run[i] : COMBINE(totals[i], run[i]);
                if (!work.only_totals) to[i] = carry ? COMBINE(carry[i], totals[i]) : totals[i];
            }
        }
        if (work.only_totals)
            for (index_t i = 0; i < width; i++)
                results[total_row(&work, outer, part.number) + column + i] = totals[i];
    }
}
