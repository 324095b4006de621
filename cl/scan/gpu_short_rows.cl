// A scan of short rows on a GPU. A group loads several rows together, and an item then scans one
// of them in local memory. There is only one part.
//
// ROOM  values in local memory
#include "fusion/gpu_batch.cl"
#include "scan/common.cl"

// Rows lie an odd number of slots apart, which avoids bank conflicts.
INLINE int slot_of(const Work *work, const int element) {
    return element + quotient(element, work->by_length) * (~work->length & 1);
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void scan(WORK_PARAMETER SCAN_PARAMETERS OPERAND_PARAMETERS) {
    __local value_t slots[ROOM];
    const Work work = PASSED_WORK;
    const index_t first = (index_t)get_group_id(0) * work.scans_each;
    const int length = work.length, rows = min(work.scans_each, work.outer - first);
    const int count = rows * length;

    for (int done = 0; done < count; done += TILE) {
        EVALUATE_TILE(out, &work.geometry, operand_row(&work, first, 0) + done, count - done)
        EACH_ELEMENT if (done + IN_TILE < count)
            slots[slot_of(&work, done + IN_TILE)] = out[e].reduced;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int row = get_local_id(0); row < rows; row += GROUP_SIZE) {
        __local value_t *own = slots + row * (length | 1);
        value_t total = own[0];
        for (int i = 1; i < length; i++) own[i] = total = COMBINE(total, own[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global value_t *to = results + result_row(&work, first, 0);
    for (int element = get_local_id(0); element < count; element += GROUP_SIZE)
        to[element + quotient(element, work.by_length) * work.gap] = slots[slot_of(&work, element)];
}
