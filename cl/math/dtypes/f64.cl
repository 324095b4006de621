#pragma once
#include "math/template.cl"
#include "math/casts.cl"

#define MATH_CODE f64
#define REAL_CODE f64
#include "math/real.cl"
#include "math/transcendental.cl"
#undef REAL_CODE
#undef MATH_CODE
