#pragma once
#include "math/template.cl"
#include "math/casts.cl"

#define MATH_CODE f32
#define REAL_CODE f32
#include "math/real.cl"
#include "math/transcendental.cl"
#undef REAL_CODE
#undef MATH_CODE
