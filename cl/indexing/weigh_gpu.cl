// Adds each value to the bin at its `index`, if that is below `bins`, on a GPU. A part is many
// tiles. It is summed in local memory, and gives one row of `sums`.
//
// Atomic additions of floats would come in another order at each run. So a tile takes rounds: each
// value that is left claims its slot with a number of its own, and only the highest claim adds.
//
// SLOTS  the size of the table, which holds 2**spread copies of each bin
#include "fusion/gpu_batch.cl"
#include "indexing/parts.cl"

// A claim outbids those of all earlier rounds. A part is too short for the round to overflow.
#define CLAIM (round * TILE + IN_TILE)
#define DONE (-1)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void weigh(WORK_PARAMETER, const int bins, const int spread,
           __global stored_t *sums OPERAND_PARAMETERS) {
    __local stored_t table[SLOTS];
    __local uint claims[SLOTS], last_unfinished;
    const Work work = PASSED_WORK;
    const Part part = find_part(&work);
    const int item = get_local_id(0), copies = 1 << spread;
    for (int slot = item; slot < bins << spread; slot += GROUP_SIZE) table[slot] = claims[slot] = 0;
    if (item == 0) last_unfinished = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int slots[BATCH];
    stored_t values[BATCH];
    index_t done = 0;
    bool is_finished = true;
    for (uint round = 1; done < part.count || !is_finished; round++) {
        if (is_finished) {
            EVALUATE_TILE(out, &work.geometry, part.begin + done, part.count - done)
            EACH_ELEMENT {
                const bool counts = done + IN_TILE < part.count && (ulong)out[e].index < bins;
                slots[e] = counts ? ((int)out[e].index << spread) + (item & (copies - 1)) : DONE;
                values[e] = out[e].reduced;
            }
            // Where most values are for one bin, this saves most rounds.
            EACH_ELEMENT if (e > 0 && slots[e] == slots[e - 1]) {
                values[e] += values[e - 1];
                slots[e - 1] = DONE;
            }
            done += TILE;
        }
        EACH_ELEMENT if (slots[e] != DONE) atomic_max(claims + slots[e], CLAIM);
        barrier(CLK_LOCAL_MEM_FENCE);

        bool has_more = false;
        EACH_ELEMENT if (slots[e] != DONE) {
            if (claims[slots[e]] == CLAIM) {
                table[slots[e]] += values[e];
                slots[e] = DONE;
            } else {
                has_more = true;
            }
        }
        if (has_more) atomic_max(&last_unfinished, round);
        barrier(CLK_LOCAL_MEM_FENCE);
        is_finished = last_unfinished != round;
    }

    for (int bin = item; bin < bins; bin += GROUP_SIZE) {
        stored_t sum = 0;
        for (int copy = 0; copy < copies; copy++) sum += table[(bin << spread) + copy];
        sums[get_group_id(0) * bins + bin] = sum;
    }
}
