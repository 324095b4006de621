#pragma once
#include "math/dtypes/f32.cl"

#define MATH_CODE c64
#define REAL_CODE f32
#include "math/complex.cl"
#include "math/complex_transcendental.cl"
#undef REAL_CODE
#undef MATH_CODE
