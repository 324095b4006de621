// Steps of an expression that use an index, or that read a TABLE: a buffer in which the expression
// itself chooses the place.
//
// TABLES(X)  X(dtype, REALS or COMPLEXES) for each dtype that a table has
#pragma once
#include "math/types.cl"

INLINE long from_start(const long index, const long size) {
    return index < 0 ? index + size : index;
}

INLINE b8_t is_outside_i64(const long index, const long size) {
    return (ulong)from_start(index, size) >= (ulong)size;
}

// An index out of range moves nowhere, so that one kernel can use indices while it checks them.
INLINE long advance_i64(const long offset, const long index, const long size, const long stride) {
    return offset + (is_outside_i64(index, size) ? 0 : from_start(index, size)) * stride;
}

// The order of a sorted array. NaN comes last; a complex number goes first by which of its parts
// are NaN.
#define REALS_BEFORE(a, b) (((a) < (b)) | (((b) != (b)) & ((a) == (a))))
#define NAN_PARTS(a) (2 * (a.x != a.x) + (a.y != a.y))
#define COMPLEXES_BEFORE(a, b)                                    \
    (NAN_PARTS(a) != NAN_PARTS(b) ? NAN_PARTS(a) < NAN_PARTS(b) \
                                  : (a.x < b.x) | (!(b.x < a.x) & (a.y < b.y)))

// How many of `length` sorted elements, one or more, come before `value`. The loop is as long for
// every value, and has no branch to mispredict.
#define DEFINE_SEARCH(name, dtype, comes_before)                                                  \
    INLINE long name##dtype(const dtype##_table table, const long start, long length,            \
                            const dtype##_t value) {                                             \
        long low = start;                                                                        \
        for (; length > 1; length -= length >> 1) {                                              \
            const dtype##_t element = load_##dtype(table[low + (length >> 1)]);                  \
            low += (length >> 1) & -(long)(comes_before);                                        \
        }                                                                                        \
        const dtype##_t element = load_##dtype(table[low]);                                      \
        return low - start + (comes_before);                                                     \
    }

#define DEFINE_TABLE(dtype, family)                                         \
    typedef __global const dtype##_stored *dtype##_table;                   \
    INLINE dtype##_t gather_##dtype(const dtype##_table table, long at) {   \
        return load_##dtype(table[at]);                                     \
    }                                                                       \
    DEFINE_SEARCH(search_left_, dtype, family##_BEFORE(element, value))     \
    DEFINE_SEARCH(search_right_, dtype, !family##_BEFORE(value, element))

TABLES(DEFINE_TABLE)
