// cast_<code>(x) converts a bool, an integer or a real of any type to that dtype.
#pragma once
#include "math/types.cl"

// C leaves a float that does not fit undefined. These give what x86-64 gives, as NumPy does there:
// the most negative integer.
#define DEFINE_TRUNCATIONS(code)                                                       \
    INLINE int truncate_i32_##code(code##_t x) {                                       \
        return (int)((x > -0x1p31f) & (x < 0x1p31f) ? x : -0x1p31f);                   \
    }                                                                                  \
    INLINE long truncate_i64_##code(code##_t x) {                                      \
        return (long)((x > -0x1p63f) & (x < 0x1p63f) ? x : -0x1p63f);                  \
    }                                                                                  \
    INLINE ulong truncate_u64_##code(code##_t x) {                                     \
        ulong top_bit = x >= 0x1p63f ? 1ul << 63 : 0;                                  \
        return (ulong)truncate_i64_##code(x >= 0x1p63f ? x - 0x1p63f : x) ^ top_bit;   \
    }

DEFINE_TRUNCATIONS(f32)
#if HAS_FLOAT64
DEFINE_TRUNCATIONS(f64)
#define TRUNCATE(through, x) \
    (sizeof(x) == 8 ? truncate_##through##_f64(x) : truncate_##through##_f32(x))
#else
#define TRUNCATE(through, x) truncate_##through##_f32(x)
#endif

// A constant: the conditional has the type of x, and only an integer 1 / 2 is zero.
#define IS_FLOATING(x) ((1 ? 1 : (x)) / 2 != 0)
#define TO_INTEGER(type, through, x) (IS_FLOATING(x) ? (type)TRUNCATE(through, x) : (type)(x))

#define cast_b8(x) ((b8_t)((x) != 0))
#define cast_i8(x) ((i8_t)TO_INTEGER(i8_t, i32, x))
#define cast_i16(x) ((i16_t)TO_INTEGER(i16_t, i32, x))
#define cast_i32(x) TO_INTEGER(i32_t, i32, x)
#define cast_i64(x) TO_INTEGER(i64_t, i64, x)
#define cast_u8(x) ((u8_t)TO_INTEGER(u8_t, i32, x))
#define cast_u16(x) ((u16_t)TO_INTEGER(u16_t, i32, x))
#define cast_u32(x) TO_INTEGER(u32_t, i64, x)
#define cast_u64(x) TO_INTEGER(u64_t, u64, x)
#define cast_f16(x) round_f16((float)(x))
#define cast_f32(x) ((f32_t)(x))
#define cast_f64(x) ((f64_t)(x))
#define cast_c64(x) ((c64_t)((float)(x), 0.0f))
#define cast_c128(x) ((c128_t)((double)(x), 0.0))

#if HAS_FLOAT64
// Rounds once. Going through float could round to a tie, and then the wrong way. See round_f16.
INLINE float cast_f16_from_f64(double x) {
    ulong sign = as_ulong(x) & (1ul << 63);
    double size = as_double(as_ulong(x) ^ sign);
    double bounded = size < 0x1p-14 ? 0x1p-14 : size < 0x1p16 ? size : 0x1p16;
    double shifter = as_double(as_ulong(bounded) & (0x7fful << 52)) * 0x1p42;
    double rounded = (size + shifter) - shifter;
    return (float)as_double(as_ulong(rounded > 65504.0 ? (double)INFINITY : rounded) | sign);
}
#endif
