// Stores each value at its `index`, on a CPU. Within a part, that happens in order.
#include "fusion/cpu_run.cl"
#include "indexing/parts.cl"

#define KEEP(i, out) (indices[walked + i] = out.index, run[walked + i] = STORED_VALUE(out))

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void scatter(WORK_PARAMETER, __global stored_t *results OPERAND_PARAMETERS) {
    stored_t run[RUN_LENGTH];
    long indices[RUN_LENGTH];
    const Work work = PASSED_WORK;
    const Part part = find_part(&work);
    EACH_RUN(part, first, count) {
        WALK(&work.geometry, first, count, KEEP)
        for (index_t i = 0; i < count; i++) results[indices[i]] = run[i];
    }
}
