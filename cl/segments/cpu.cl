// On a CPU, an item takes whole segments, one after another.
#include "segments/common.cl"

#if IS_PACKED_SUM
// A sum, in vectors of 16 elements of LANE_TYPE. MASK_TYPE is the signed integer of that size.
typedef JOIN(LANE_TYPE, 16) Pack;
typedef JOIN(MASK_TYPE, 16) Mask;
typedef Pack __attribute__((aligned(sizeof(NUM)))) Unaligned;

// The last elements are read as whole vectors too if that stays before `end`, because a loop of
// unforeseen length costs more than all the additions of a short segment.
INLINE NUM fold_adjacent(NUM total, const Run run, __global const NUM *end, const NUM identity) {
    const Pack none = (LANE_TYPE)identity;
    Pack even = none, odd = none;
    __global const Unaligned *packs = (__global const Unaligned *)run.first;
    long left = run.count;
    for (; left > 32; left -= 32, packs += 2) even += packs[0], odd += packs[1];
    __global const NUM *const rest = (__global const NUM *)packs;
    if (end - rest >= 32) {
        const Mask lane = (Mask)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        const Pack first = packs[0], second = packs[1];
        even += lane < (MASK_TYPE)left ? first : none;
        odd += lane < (MASK_TYPE)(left - 16) ? second : none;
    } else {
        for (int i = 0; i < left; i++) total = COMBINE(total, rest[i]);
    }
    even += odd;
    const JOIN(LANE_TYPE, 8) eight = even.lo + even.hi;
    const JOIN(LANE_TYPE, 4) four = eight.lo + eight.hi;
    return COMBINE(total, (four.x + four.z) + (four.y + four.w));
}
#else
// Adjacent elements go to LANES separate totals, in a loop that vectorises.
INLINE NUM fold_adjacent(NUM total, const Run run, __global const NUM *end, const NUM identity) {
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
#endif

INLINE void fold_rows(__global NUM *restrict total, const Run run, const long inner) {
    for (long i = 0; i < run.count; i++)
        for (long e = 0; e < inner; e++) total[e] = COMBINE(total[e], run.first[i * inner + e]);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void reduce_segments(SEGMENT_PARAMETERS) {
    const long begin = (long)get_global_id(0) * work.share;
    const long end = min(begin + work.share, work.outer * work.segments);
    __global const NUM *const last = operand + work.offset + work.outer * work.length;
    if (!IN_ORDER && work.outer * work.inner == 1 && !work.chunk) {
        // The usual case, a vector, in which finding a short segment must cost next to nothing.
        for (long row = begin; row < end; row++) {
            const Run run = whole_segment(&work, operand + work.offset, starts, row);
            results[row] = fold_adjacent(identity, run, last, identity);
        }
        return;
    }
    long outer = begin / work.segments, number = begin - outer * work.segments;
    for (long row = begin; row < end; row++) {
        Segment segment = find_segment(&work, operand, starts, totals, outer, number);
        if (++number == work.segments) number = 0, outer++;
        __global const NUM *first = segment.head.first;
        if (IN_ORDER) segment.head.first += work.inner, segment.head.count--;

        if (work.inner == 1) {
            NUM total = fold_adjacent(IN_ORDER ? *first : identity, segment.head, last, identity);
            if (segment.middle.count) {
                total = fold_adjacent(total, segment.middle, segment.middle.first, identity);
                total = fold_adjacent(total, segment.tail, last, identity);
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
