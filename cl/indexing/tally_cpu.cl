// A tally on a CPU. With more bins than SLOTS, there is only one part.
#include "fusion/cpu_run.cl"
#include "indexing/tally.cl"

// An index that is not counted goes to a bin past the others, which takes no branch.
#define KEEP(i, out) run[walked + i] = (ulong)out.index < (ulong)bins ? out.index : bins

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void tally(WORK_PARAMETER TALLY_PARAMETERS OPERAND_PARAMETERS) {
    uint table[2 * SLOTS];
    long run[RUN_LENGTH];
    const Work work = PASSED_WORK;
    const Part part = find_part(&work);
    if (spread >= 0) EMPTY_TABLE(table)
    EACH_RUN(part, first, count) {
        WALK(&work.geometry, first, count, KEEP)
        if (spread >= 0)
            for (index_t i = 0; i < count; i++) table[SLOT(run[i], i)]++;
        else
            for (index_t i = 0; i < count; i++)
                if (run[i] < bins) ((__global long *)counts)[run[i]]++;
    }
    if (spread >= 0) HAND_IN_TABLE(table)
}
