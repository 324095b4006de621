#pragma once
#include "math/dtypes/f64.cl"

#define MATH_CODE c128
#define REAL_CODE f64
#include "math/complex.cl"
#include "math/complex_transcendental.cl"
#undef REAL_CODE
#undef MATH_CODE
