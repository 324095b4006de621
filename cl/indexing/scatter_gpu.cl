// Stores each value at its `index`, unless that is negative, on a GPU. A part is a tile.
//
// KEEPS_LARGEST  the values are uint32, and replace only what is smaller
#include "fusion/gpu_batch.cl"
#include "indexing/parts.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void scatter(WORK_PARAMETER, __global stored_t *results OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Part part = find_part(&work);
    EVALUATE_TILE(out, &work.geometry, part.begin, part.count)
    EACH_ELEMENT if (IN_TILE < part.count && out[e].index >= 0) {
#if KEEPS_LARGEST
        atomic_max(results + out[e].index, out[e].reduced);
#else
        results[out[e].index] = STORED_VALUE(out[e]);
#endif
    }
}
