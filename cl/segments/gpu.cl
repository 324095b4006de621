// On a GPU, a team of neighbouring items shares a result, and folds its parts in local memory.
#include "segments/common.cl"

INLINE NUM fold_run(
    NUM total, const Run run, const long column, const long inner, const int first, const int step
) {
    __global const NUM *const values = run.first + column;
    long i = first;
    for (; i + 3 * step < run.count; i += 4 * step) {  // Four loads are in flight at once.
        const NUM a = values[i * inner], b = values[(i + step) * inner];
        const NUM c = values[(i + 2 * step) * inner], d = values[(i + 3 * step) * inner];
        total = COMBINE(COMBINE(COMBINE(COMBINE(total, a), b), c), d);
    }
    for (; i < run.count; i += step) total = COMBINE(total, values[i * inner]);
    return total;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void reduce_segments(SEGMENT_PARAMETERS) {
    __local NUM parts[GROUP_SIZE];
    const int item = get_local_id(0), team = 1 << work.share, member = item & (team - 1);
    const long result = (long)get_global_id(0) >> work.share;
    const int is_needed = result < work.outer * work.segments * work.inner;
    NUM total = identity;
    if (is_needed) {
        // A division of longs is slow, and a vector needs none.
        const long row = work.inner == 1 ? result : result / work.inner;
        const long outer = work.outer == 1 ? 0 : row / work.segments;
        const long column = result - row * work.inner;
        const Segment segment =
            find_segment(&work, operand, starts, totals, outer, row - outer * work.segments);
#if IN_ORDER
        total = fold_run(segment.head.first[column], segment.head, column, work.inner, 1, 1);
#else
        total = fold_run(total, segment.head, column, work.inner, member, team);
        total = fold_run(total, segment.middle, column, work.inner, member, team);
        total = fold_run(total, segment.tail, column, work.inner, member, team);
#endif
    }
    parts[item] = total;
    for (int distance = team / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < distance) parts[item] = COMBINE(parts[item], parts[item + distance]);
    }
    if (is_needed && member == 0) results[result] = parts[item];
}
