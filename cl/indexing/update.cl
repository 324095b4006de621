// `ufunc.at`: applies an expression to the destination at each of `offsets`, one after another.
// Its first input stands for what is there so far, and its second, if any, is the operand.
//
// On a CPU, one item does all of it. On a GPU the offsets have been sorted, and an item that finds
// the first of equal ones works through them.
//
// CHUNK  if defined, `totals` holds the reduction of each CHUNK operands. A long series of equal
//        offsets takes those, so that no item has much to do.
#include "indexing/parts.cl"

#define LOAD_DESTINATION(offset) JOIN(load_, STORED)(destination[offset])
#define STORE_DESTINATION(offset, value) destination[offset] = JOIN(store_, STORED)(value)

#ifdef CHUNK
#define TOTALS_PARAMETER , __global const JOIN(OPERAND, _t) *totals
#else
#define TOTALS_PARAMETER
#endif

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void update(WORK_PARAMETER, __global const long *offsets TOTALS_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    Inputs in;
#if CPU_KERNELS
    for (index_t i = 0; i < work.count; i++) {
        fetch(&in, locate(&work.geometry, RANK, i) OPERANDS);
        in.input0 = LOAD_DESTINATION(offsets[i]);
        STORE_DESTINATION(offsets[i], evaluate(&in, false OPERANDS).stored);
    }
#else
    index_t i = get_global_id(0);
    if (i >= work.count || (i > 0 && offsets[i - 1] == offsets[i])) return;
    const long offset = offsets[i];
    JOIN(STORED, _t) so_far = LOAD_DESTINATION(offset);
    for (; i < work.count && offsets[i] == offset; i++) {
        fetch(&in, locate(&work.geometry, RANK, i) OPERANDS);
        in.input0 = so_far;
#ifdef CHUNK
        if (i % CHUNK == 0 && i + CHUNK <= work.count && offsets[i + CHUNK - 1] == offset) {
            in.input1 = totals[i / CHUNK];
            i += CHUNK - 1;
        }
#endif
        so_far = evaluate(&in, false OPERANDS).stored;
    }
    STORE_DESTINATION(offset, so_far);
#endif
}
