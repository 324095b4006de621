#pragma once
#include "math/template.cl"
#include "math/casts.cl"

#define MATH_CODE i64
#define WRAPPING ulong
#include "math/integer.cl"
#undef WRAPPING
#undef MATH_CODE
