#pragma once
#include "math/dtypes/f32.cl"

#define MATH_CODE f32
#define REAL_CODE f32
#include "math/special/all.cl"
#undef REAL_CODE
#undef MATH_CODE
