// What the CPU and GPU reductions share.
//
// The operand is seen as (outer, reduced, inner), in the order of its memory. A group covers a
// box of that space with one accumulator per lane, and walks `depth` boxes along the reduced axis:
//
//     lane = (outer_lane * lanes.reduced + reduced_lane) * lanes.inner + inner_lane
//
// It then folds its lanes as a tree. Where the reduced axis is split over several groups, the
// result has the shape (outer, splits, inner) and is reduced again. The order of operations
// depends on the shape alone, so every run gives the same bits.
//
// COMBINE  the function from cl/math that merges two values; or
// BEATS    for argmin and argmax, the comparison that a better value wins
#pragma once
#include "fusion/expression.cl"

typedef JOIN(REDUCED, _t) value_t;

typedef struct {
    index_t outer, reduced, inner;
} Box;

// Lanes and groups are numbered with the inner axis counting fastest.
typedef struct {
    Divisor reduced, inner;
} Numbering;

typedef struct {
    Geometry geometry;
    Box size, lanes;
    Numbering lane_numbering, group_numbering;
    index_t depth;
} Work;

typedef struct {
    value_t value;
    long index;
} Partial;

INLINE Partial partial(const value_t value, const long index) {
    const Partial made = {value, index};
    return made;
}

#ifdef BEATS
#define WITH_INDEX(code) code
#define INDICES_PARAMETER , __global long *indices

// NaN beats every number, and the first of equals wins.
INLINE void merge(Partial *total, const value_t value, const long index) {
    const value_t held = total->value;
    const int held_is_nan = JOIN(isnan_, REDUCED)(held), is_nan = JOIN(isnan_, REDUCED)(value);
    const int loses = (held_is_nan | BEATS(held, value)) & !is_nan;
    const int wins = (is_nan | BEATS(value, held)) & !held_is_nan;
    const long held_index = total->index;
    const int replaces = wins | (!loses & (index < held_index));
    total->value = replaces ? value : held;
    total->index = replaces ? index : held_index;
}
#else
#define WITH_INDEX(code)
#define INDICES_PARAMETER

INLINE void merge(Partial *total, const value_t value, const long index) {
    total->value = COMBINE(total->value, value);
}
#endif

// `merge` by value, which the GPU skeleton must avoid; see `fetch`.
INLINE Partial combine(Partial a, const Partial b) {
    merge(&a, b.value, b.index);
    return a;
}

#define NO_INDEX LONG_MAX

// Values and indices are separate arrays, which vectorises.
#ifdef BEATS
#define GET_LANE(lane) partial(lane_values[lane], lane_indices[lane])
#else
#define GET_LANE(lane) partial(lane_values[lane], 0)
#endif
#define SET_LANE(lane, to)                          \
    {                                               \
        const Partial set = to;                     \
        lane_values[lane] = set.value;              \
        WITH_INDEX(lane_indices[lane] = set.index;) \
    }

#define RESULT_PARAMETERS \
    , const value_t identity, __global JOIN(REDUCED, _stored) *values INDICES_PARAMETER

#define WRITE_RESULT(at, from)                            \
    {                                                     \
        const Partial result = from;                      \
        values[at] = JOIN(store_, REDUCED)(result.value); \
        WITH_INDEX(indices[at] = result.index;)           \
    }

INLINE Box split_number(const index_t number, const Numbering counts) {
    const index_t rest = quotient(number, counts.inner), outer = quotient(rest, counts.reduced);
    const Box box = {outer, rest - outer * counts.reduced.value, number - rest * counts.inner.value};
    return box;
}

// The first element of a group.
INLINE Box corner_of(const Work *work, const Box group) {
    const Box corner = {group.outer * work->lanes.outer,
                        group.reduced * work->lanes.reduced * work->depth,
                        group.inner * work->lanes.inner};
    return corner;
}

INLINE index_t linear_index(const Work *work, index_t outer, index_t reduced, index_t inner) {
    return (outer * work->size.reduced + reduced) * work->size.inner + inner;
}

INLINE index_t result_index(const Work *work, index_t outer, index_t split, index_t inner) {
    return (outer * work->group_numbering.reduced.value + split) * work->size.inner + inner;
}
