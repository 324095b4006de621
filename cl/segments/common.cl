// `ufunc.reduceat`: the operand, seen as (outer, length, inner), is reduced over segments of its
// length. A segment runs from its start to the next one's, or is one element if that is not later.
//
// If some segment is very long, the host first reduces each `chunk` elements to one of `totals`.
// A segment then reads the totals of the chunks that it covers, so no item has much to do.
//
// ELEMENT   the code of the dtype, whose cl/math file comes first
// COMBINE   the function
// IN_ORDER  whether it must be applied from the first element to the last. Then there are no
//           chunks, and `identity` is not used.
#define MATH_CODE ELEMENT

typedef struct {
    long outer, length, inner, segments;
    long offset, starts_offset;
    long chunk, chunks;
    long share;  // On a GPU, log2 of the items for one result. On a CPU, the segments for one item.
} Work;

#define SEGMENT_PARAMETERS                                                         \
    const Work work, const NUM identity, __global const NUM *restrict operand,     \
        __global const long *restrict starts, __global const NUM *restrict totals, \
        __global NUM *restrict results

// `count` elements that are `inner` apart.
typedef struct {
    __global const NUM *first;
    long count;
} Run;

// The elements before a segment's first whole chunk, the totals, and the elements after those.
typedef struct {
    Run head, middle, tail;
} Segment;

// Segment `number` of the `length` elements from `line` on.
INLINE Run whole_segment(
    const Work *work, __global const NUM *line, __global const long *starts, const long number
) {
    starts += work->starts_offset + number;
    const long begin = starts[0], next = number + 1 < work->segments ? starts[1] : work->length;
    const Run run = {line + begin * work->inner, next > begin ? next - begin : 1};
    return run;
}

INLINE Segment find_segment(
    const Work *work, __global const NUM *operand, __global const long *starts,
    __global const NUM *totals, const long outer, const long number
) {
    __global const NUM *line = operand + work->offset + outer * work->length * work->inner;
    Segment segment = {whole_segment(work, line, starts, number), {line, 0}, {line, 0}};
    if (work->chunk && segment.head.count >= 2 * work->chunk) {
        const long begin = starts[work->starts_offset + number], end = begin + segment.head.count;
        const long first = (begin + work->chunk - 1) / work->chunk, last = end / work->chunk;
        segment.head.count = first * work->chunk - begin;
        segment.middle.first = totals + (outer * work->chunks + first) * work->inner;
        segment.middle.count = last - first;
        segment.tail.first = line + last * work->chunk * work->inner;
        segment.tail.count = end - last * work->chunk;
    }
    return segment;
}
