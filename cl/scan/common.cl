// What the scans share.
//
// The operand is seen as (outer, length, inner), in the order of its memory, and scanned along
// its length. That is cut into parts of `depth` elements. If there are several, a first launch
// finds the total of each part but the last, those totals are scanned in turn, and a second launch
// starts each part from the result before it. No group waits for another, only neighbours are
// ever combined, and the order of operations depends on the shape alone.
//
// COMBINE  the function from cl/math that merges two values
#pragma once
#include "fusion/expression.cl"

typedef JOIN(REDUCED, _t) value_t;

typedef struct {
    Geometry geometry;
    index_t outer, length, inner;
    index_t depth;
    index_t totals;      // Of each scan: one fewer than it has parts.
    index_t gap;         // Results to leave out at the start of each scan.
    index_t only_totals;
    Divisor parts;       // That this launch visits.
    Divisor across;      // Items or groups that share the inner axis.
    Divisor by_length;
    index_t scans_each;  // Along the outer axis, for a group.
} Work;

#define SCAN_PARAMETERS , __global const value_t *carries, __global value_t *results

typedef struct {
    index_t outer, number, across;
    index_t begin, end;
} Part;

INLINE Part find_part(const Work *work, const index_t id) {
    const index_t rest = quotient(id, work->across);
    Part part;
    part.across = id - rest * work->across.value;
    part.outer = quotient(rest, work->parts);
    part.number = rest - part.outer * work->parts.value;
    part.begin = part.number * work->depth;
    part.end = work->length - part.begin < work->depth ? work->length : part.begin + work->depth;
    return part;
}

// Where the row of `inner` elements starts: in the operand, the results, and the totals.
INLINE index_t operand_row(const Work *work, const index_t outer, const index_t step) {
    return (outer * work->length + step) * work->inner;
}

INLINE long result_row(const Work *work, const long outer, const long step) {
    return (outer * (work->length + work->gap) + work->gap + step) * work->inner;
}

INLINE index_t total_row(const Work *work, const index_t outer, const index_t part) {
    return (outer * work->totals + part) * work->inner;
}
