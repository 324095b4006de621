#pragma once
#include "math/template.cl"
#include "math/casts.cl"
#include "math/mixed_signs.cl"

#define MATH_CODE u64
#define WRAPPING ulong
#include "math/integer.cl"
#undef WRAPPING
#undef MATH_CODE
