// float16: each function is float32's, rounded to half where the result may not be one already.
#include "math/comparison.cl"

// These take the name with its underscore, because a bare `sqrt` is a macro in some compilers.
#define EXACT_1(type, name) \
    INLINE type name##f16(float x) { return name##f32(x); }
#define EXACT_2(name) \
    INLINE float name##f16(float x, float y) { return name##f32(x, y); }
#define ROUNDED_1(name) \
    INLINE float name##f16(float x) { return round_f16(name##f32(x)); }
#define ROUNDED_2(name) \
    INLINE float name##f16(float x, float y) { return round_f16(name##f32(x, y)); }
#define TWO_SPEEDS(name)                                                           \
    ROUNDED_1(name)                                                                \
    INLINE float name##f16_fast(float x) { return round_f16(name##f32_fast(x)); }  \
    INLINE int name##f16_is_hard(float x) { return name##f32_is_hard(x); }

EXACT_1(b8_t, signbit_)
EXACT_1(b8_t, isinf_)
EXACT_1(b8_t, isfinite_)
EXACT_1(float, negative_)
EXACT_1(float, fabs_)
EXACT_1(float, absolute_)
EXACT_1(float, sign_)
EXACT_1(float, floor_)
EXACT_1(float, ceil_)
EXACT_1(float, trunc_)
EXACT_1(float, rint_)
EXACT_1(float, modf_fraction_)
EXACT_1(float, frexp_fraction_)
EXACT_1(int, frexp_exponent_)
EXACT_2(copysign_)
EXACT_2(heaviside_)
EXACT_2(fmod_)

ROUNDED_1(square_)
ROUNDED_1(reciprocal_)
ROUNDED_1(sqrt_)
ROUNDED_1(cbrt_)
ROUNDED_1(deg2rad_)
ROUNDED_1(rad2deg_)
ROUNDED_1(exp_)
ROUNDED_1(exp2_)
ROUNDED_1(expm1_)
ROUNDED_1(log_)
ROUNDED_1(log1p_)
ROUNDED_1(log2_)
ROUNDED_1(log10_)
ROUNDED_1(sinh_)
ROUNDED_1(cosh_)
ROUNDED_1(tanh_)
ROUNDED_1(arcsin_)
ROUNDED_1(arccos_)
ROUNDED_1(arctan_)
ROUNDED_1(arcsinh_)
ROUNDED_1(arccosh_)
ROUNDED_1(arctanh_)

ROUNDED_2(add_)
ROUNDED_2(subtract_)
ROUNDED_2(multiply_)
ROUNDED_2(divide_)
ROUNDED_2(floor_divide_)
ROUNDED_2(remainder_)
ROUNDED_2(power_)
ROUNDED_2(hypot_)
ROUNDED_2(arctan2_)
ROUNDED_2(logaddexp_)
ROUNDED_2(logaddexp2_)

TWO_SPEEDS(sin_)
TWO_SPEEDS(cos_)
TWO_SPEEDS(tan_)

INLINE float nextafter_f16(float x, float y) {
    float next = load_f16(store_f16(x) + ((x < y) == (x > 0) ? 1 : -1));
    return (x != x) | (y != y) ? x + y : x == y ? y : x == 0 ? copysign_f32(0x1p-24f, y) : next;
}

// Unlike that of the wider floats, NumPy's spacing of a half is towards +infinity.
INLINE float spacing_f16(float x) { return isinf_f32(x) ? NAN : nextafter_f16(x, INFINITY) - x; }

INLINE float ldexp_f16_i32(float x, int exponent) { return round_f16(scaled_f32(x, exponent)); }
INLINE float ldexp_f16_i64(float x, long exponent) { return round_f16(scaled_f32(x, exponent)); }

#undef EXACT_1
#undef EXACT_2
#undef ROUNDED_1
#undef ROUNDED_2
#undef TWO_SPEEDS
