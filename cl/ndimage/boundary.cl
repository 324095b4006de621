// How an image continues past its edges. The numbers are the places in `Boundary`, in Python.
#pragma once
#include "math/types.cl"

#define CONSTANT 0  // k k k | a b c
#define NEAREST 1   // a a a | a b c
#define WRAP 2      // a b c | a b c
#define REFLECT 3   // c b a | a b c
#define MIRROR 4    //   c b | a b c

// The element that stands at `at` on an axis of `size`, or -1 for the constant.
INLINE index_t extended(index_t at, const index_t size, const int boundary) {
    if (at >= 0 && at < size) return at;
    if (boundary == CONSTANT) return -1;
    if (boundary == NEAREST || size == 1) return at < 0 ? 0 : size - 1;
    // Each repeat of the image runs backwards from the one before, unless it wraps.
    const index_t length = size - (boundary == MIRROR);
    const index_t repeat = at < 0 ? (at + 1) / length - 1 : at / length;
    at -= repeat * length;
    return boundary != WRAP && (repeat & 1) ? size - 1 - at : at;
}

#define UNROLLED _Pragma("unroll")
