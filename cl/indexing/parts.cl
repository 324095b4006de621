// What the skeletons in this folder share. Each walks an expression in C order, in parts of
// consecutive elements: one for each group. The expression gives a value, `reduced`, and says
// through `index` where that goes.
#pragma once
#include "fusion/expression.cl"

typedef struct {
    Geometry geometry;
    index_t count, depth;
} Work;

typedef struct {
    index_t begin, count;
} Part;

INLINE Part find_part(const Work *work) {
    const index_t begin = (index_t)get_group_id(0) * work->depth, left = work->count - begin;
    const Part part = {begin, left < work->depth ? left : work->depth};
    return part;
}

#ifdef REDUCED
typedef JOIN(REDUCED, _stored) stored_t;
#define STORED_VALUE(out) JOIN(store_, REDUCED)((out).reduced)
#endif

// On a CPU: the runs of at most RUN_LENGTH elements that make up a part.
#define EACH_RUN(part, first, length)                                                          \
    for (index_t first = part.begin, length;                                                   \
         (length = smaller(RUN_LENGTH, part.begin + part.count - first)) > 0; first += length)
