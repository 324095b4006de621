// An elementwise expression or a copy, on a GPU. A group takes GROUP_SIZE * PER_ITEM consecutive
// elements, and an item has all of its loads in flight before it computes.
//
// WIDE_STORE     where everything is contiguous: the type that holds PER_ITEM stored elements
// WIDE_LOADS(X)  X(name, dtype, view, word) for each contiguous input, with the same for it
#include "fusion/expression.cl"

typedef struct {
    Geometry geometry;
    index_t count;
    index_t is_aligned;  // Every wide operand starts at a multiple of PER_ITEM.
} Work;

#define EACH_ELEMENT _Pragma("unroll") for (int e = 0; e < PER_ITEM; e++)
#define PACK(dtype, word) union { word whole; JOIN(dtype, _stored) element[PER_ITEM]; }

#ifdef WIDE_STORE
// One load for each input and one store serve PER_ITEM neighbouring elements.
INLINE void run_wide(const Geometry *geometry, const index_t first OPERAND_PARAMETERS) {
    const Position start = locate(geometry, RANK, first);
    Inputs in[PER_ITEM];
    // The compiler drops the narrow loads that the wide ones replace.
    EACH_ELEMENT fetch(&in[e], move_inner(start, geometry, e) OPERANDS);
#define LOAD_WIDE(name, dtype, view, word)                            \
    {                                                                 \
        PACK(dtype, word) pack;                                       \
        pack.whole = *(__global const word *)(name + start.at[view]); \
        EACH_ELEMENT in[e].name = load_##dtype(pack.element[e]);      \
    }
    WIDE_LOADS(LOAD_WIDE)

    PACK(STORED, WIDE_STORE) pack;
    EACH_ELEMENT pack.element[e] = JOIN(store_, STORED)(evaluate(&in[e], false).stored);
    *(__global WIDE_STORE *)(destination + start.at[0]) = pack.whole;
}
#endif

// Neighbouring items take neighbouring elements.
INLINE void run_narrow(const Work *work, const index_t first OPERAND_PARAMETERS) {
    Position position[PER_ITEM];
    Inputs in[PER_ITEM];
    EACH_ELEMENT {
        const index_t linear = first + e * GROUP_SIZE;
        position[e] = locate(&work->geometry, RANK, linear);
        if (linear < work->count) fetch(&in[e], position[e] OPERANDS);
    }
    EACH_ELEMENT {
        if (first + e * GROUP_SIZE < work->count) STORE(position[e], evaluate(&in[e], false));
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void elementwise(WORK_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const index_t first = (index_t)get_group_id(0) * (GROUP_SIZE * PER_ITEM);
    const index_t item = get_local_id(0);
#ifdef WIDE_STORE
    if (work.is_aligned && first + GROUP_SIZE * PER_ITEM <= work.count) {
        run_wide(&work.geometry, first + item * PER_ITEM OPERANDS);
        return;
    }
#endif
    run_narrow(&work, first + item OPERANDS);
}
