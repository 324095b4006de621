// A tally on a GPU. A part is many tiles, and its table is in local memory.
#include "fusion/gpu_batch.cl"
#include "indexing/tally.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void tally(WORK_PARAMETER TALLY_PARAMETERS OPERAND_PARAMETERS) {
    __local uint table[SLOTS];
    const Work work = PASSED_WORK;
    const Part part = find_part(&work);
    if (spread >= 0) EMPTY_TABLE(table)
    barrier(CLK_LOCAL_MEM_FENCE);

    for (index_t done = 0; done < part.count; done += TILE) {
        EVALUATE_TILE(out, &work.geometry, part.begin + done, part.count - done)
        EACH_ELEMENT if (done + IN_TILE < part.count && (ulong)out[e].index < (ulong)bins) {
            if (spread >= 0) atomic_inc(table + SLOT(out[e].index, get_local_id(0)));
            else add_to_count(counts, out[e].index, 1);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (spread >= 0) HAND_IN_TABLE(table)
}
