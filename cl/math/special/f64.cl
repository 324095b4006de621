#pragma once
#include "math/dtypes/f64.cl"

#define MATH_CODE f64
#define REAL_CODE f64
#include "math/special/all.cl"
#undef REAL_CODE
#undef MATH_CODE
