#pragma once
#include "math/dtypes/f32.cl"

#define MATH_CODE f16
#include "math/float16.cl"
#undef MATH_CODE
