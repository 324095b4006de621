#pragma once
#include "math/template.cl"
#include "math/casts.cl"

#define MATH_CODE u32
#define WRAPPING uint
#include "math/integer.cl"
#undef WRAPPING
#undef MATH_CODE
