// On a CPU, an item takes whole segments, one after another.
#include "segments/common.cl"

// Adjacent elements go to LANES separate totals, in a loop that vectorises.
INLINE NUM fold_adjacent(NUM total, const Run run, const NUM identity) {
    long i = 0;
    if (!IN_ORDER && run.count >= 2 * LANES) {
        NUM lanes[LANES];
        for (int e = 0; e < LANES; e++) lanes[e] = identity;
        for (; i + LANES <= run.count; i += LANES)
            for (int e = 0; e < LANES; e++) lanes[e] = COMBINE(lanes[e], run.first[i + e]);
        for (int e = 0; e < LANES; e++) total = COMBINE(total, lanes[e]);
    }
    for (; i < run.count; i++) total = COMBINE(total, run.first[i]);
    return total;
}

INLINE void fold_rows(__global NUM *restrict total, const Run run, const long inner) {
    for (long i = 0; i < run.count; i++)
        for (long e = 0; e < inner; e++) total[e] = COMBINE(total[e], run.first[i * inner + e]);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void reduce_segments(SEGMENT_PARAMETERS) {
    const long begin = (long)get_global_id(0) * work.share;
    const long end = min(begin + work.share, work.outer * work.segments);
    long outer = begin / work.segments, number = begin - outer * work.segments;
    for (long row = begin; row < end; row++) {
        Segment segment = find_segment(&work, operand, starts, totals, outer, number);
        if (++number == work.segments) number = 0, outer++;
        __global const NUM *first = segment.head.first;
        if (IN_ORDER) segment.head.first += work.inner, segment.head.count--;

        if (work.inner == 1) {
            NUM total = fold_adjacent(IN_ORDER ? *first : identity, segment.head, identity);
            if (segment.middle.count) {
                total = fold_adjacent(total, segment.middle, identity);
                total = fold_adjacent(total, segment.tail, identity);
            }
            results[row] = total;
        } else {
            __global NUM *total = results + row * work.inner;
            for (long e = 0; e < work.inner; e++) total[e] = IN_ORDER ? first[e] : identity;
            fold_rows(total, segment.head, work.inner);
            fold_rows(total, segment.middle, work.inner);
            fold_rows(total, segment.tail, work.inner);
        }
    }
}
