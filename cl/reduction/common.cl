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
    MEMBER(value_t, value)
    MEMBER(long, index)
} Partial;

INLINE Partial partial(const value_t value, const long index) {
    Partial made;
    made.value = value;
    made.index = index;
    return made;
}

#ifdef BEATS
#define WITH_INDEX(code) code
#define INDICES_PARAMETER , __global long *indices

// NaN beats every number, and the first of equals wins.
INLINE Partial combine(const Partial a, const Partial b) {
    const int a_is_nan = JOIN(isnan_, REDUCED)(a.value), b_is_nan = JOIN(isnan_, REDUCED)(b.value);
    const int a_wins = (a_is_nan | BEATS(a.value, b.value)) & !b_is_nan;
    const int b_wins = (b_is_nan | BEATS(b.value, a.value)) & !a_is_nan;
    const int takes_b = b_wins | (!a_wins & (b.index < a.index));
    return partial(takes_b ? b.value : a.value, takes_b ? b.index : a.index);
}
#else
#define WITH_INDEX(code)
#define INDICES_PARAMETER

INLINE Partial combine(const Partial a, const Partial b) {
    return partial(COMBINE(a.value, b.value), 0);
}
#endif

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
