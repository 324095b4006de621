#pragma once
#include "math/template.cl"
#include "math/casts.cl"

#define MATH_CODE b8
#include "math/whole.cl"
#undef MATH_CODE

INLINE b8_t add_b8(b8_t x, b8_t y) { return x | y; }
INLINE b8_t multiply_b8(b8_t x, b8_t y) { return x & y; }
INLINE b8_t absolute_b8(b8_t x) { return x; }
INLINE b8_t invert_b8(b8_t x) { return !x; }
