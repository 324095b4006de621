// How a value of each dtype is held in 64-bit words: in one, or in two for complex128.
//
// An integer is extended to all 64 bits, and a float16 is the float that it stands for.
#pragma once
#include "math/types.cl"

#define FROM_WORDS_b8(low, high) ((b8_t)(low))
#define FROM_WORDS_i8(low, high) ((i8_t)(low))
#define FROM_WORDS_i16(low, high) ((i16_t)(low))
#define FROM_WORDS_i32(low, high) ((i32_t)(low))
#define FROM_WORDS_i64(low, high) ((i64_t)(low))
#define FROM_WORDS_u8(low, high) ((u8_t)(low))
#define FROM_WORDS_u16(low, high) ((u16_t)(low))
#define FROM_WORDS_u32(low, high) ((u32_t)(low))
#define FROM_WORDS_u64(low, high) ((u64_t)(low))
#define FROM_WORDS_f32(low, high) as_float((uint)(low))
#define FROM_WORDS_f16 FROM_WORDS_f32
#define FROM_WORDS_f64(low, high) as_double((ulong)(low))
#define FROM_WORDS_c64(low, high) ((c64_t)(as_float((uint)(low)), as_float((uint)((low) >> 32))))
#define FROM_WORDS_c128(low, high) ((c128_t)(as_double((ulong)(low)), as_double((ulong)(high))))

#define INTEGER_TO_WORDS(x, low, high) low = (long)x
#define TO_WORDS_b8 INTEGER_TO_WORDS
#define TO_WORDS_i8 INTEGER_TO_WORDS
#define TO_WORDS_i16 INTEGER_TO_WORDS
#define TO_WORDS_i32 INTEGER_TO_WORDS
#define TO_WORDS_i64 INTEGER_TO_WORDS
#define TO_WORDS_u8 INTEGER_TO_WORDS
#define TO_WORDS_u16 INTEGER_TO_WORDS
#define TO_WORDS_u32 INTEGER_TO_WORDS
#define TO_WORDS_u64 INTEGER_TO_WORDS
#define TO_WORDS_f32(x, low, high) low = as_uint(x)
#define TO_WORDS_f16 TO_WORDS_f32
#define TO_WORDS_f64(x, low, high) low = as_ulong(x)
#define TO_WORDS_c64(z, low, high) low = as_uint(z.x) | (ulong)as_uint(z.y) << 32
#define TO_WORDS_c128(z, low, high) low = as_ulong(z.x), high = as_ulong(z.y)
