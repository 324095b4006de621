// What the GPU skeletons for scans and indexing share: an item evaluates a batch of elements.
//
// BATCH  elements whose loads an item has in flight at once
#pragma once
#include "fusion/expression.cl"

#define EACH_ELEMENT _Pragma("unroll") for (int e = 0; e < BATCH; e++)
#define TILE (GROUP_SIZE * BATCH)

// Member by member; see `fetch`.
INLINE void evaluate_into(Outputs *to, const Inputs *in OPERAND_PARAMETERS) {
    const Outputs out = evaluate(in, false OPERANDS);
#ifdef STORED
    to->stored = out.stored;
#endif
#ifdef REDUCED
    to->reduced = out.reduced;
#endif
    to->index = out.index;
}

// The elements `origin + stride * n`, for n = first, first + apart, ... Those past `last` repeat
// it, so that no load needs a branch.
INLINE void evaluate_batch(Outputs *out, const Geometry *geometry, const index_t origin,
                           const index_t stride, const index_t first, const index_t apart,
                           const index_t last OPERAND_PARAMETERS) {
    Inputs in[BATCH];
    EACH_ELEMENT {
        const index_t linear = origin + stride * min(first + e * apart, last);
        fetch(&in[e], locate(geometry, RANK, linear) OPERANDS);
    }
    EACH_ELEMENT evaluate_into(&out[e], &in[e] OPERANDS);
}

// A tile of `count` elements from `origin` on. Neighbouring items take neighbouring elements, and
// an item's e-th is number IN_TILE.
#define IN_TILE (e * GROUP_SIZE + (int)get_local_id(0))
#define EVALUATE_TILE(out, geometry, origin, count) \
    Outputs out[BATCH];                             \
    evaluate_batch(out, geometry, origin, 1, get_local_id(0), GROUP_SIZE, (count) - 1 OPERANDS);
