// The dtypes as kernels see them.
//
// A dtype has a code: b8, i8 ... i64, u8 ... u64, f16, f32, f64, c64, c128. For the code f16,
// f16_t is the type of a value, f16_stored is its type in memory, and load_f16 and store_f16
// convert between the two. They differ only for f16, which is stored as the bits of a half and
// computed as a float that is rounded to half after every operation.
#pragma once

#if HAS_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A fused multiply-add across two operations would make a result depend on where fusion cut.
#pragma OPENCL FP_CONTRACT OFF

// A call that is not inlined keeps a CPU loop from vectorising.
#define INLINE static inline __attribute__((always_inline))

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#define DECLARE_DTYPE(code, type)                 \
    typedef type code##_t;                        \
    typedef type code##_stored;                   \
    INLINE type load_##code(type x) { return x; } \
    INLINE type store_##code(type x) { return x; }

DECLARE_DTYPE(b8, uchar)
DECLARE_DTYPE(i8, char)
DECLARE_DTYPE(i16, short)
DECLARE_DTYPE(i32, int)
DECLARE_DTYPE(i64, long)
DECLARE_DTYPE(u8, uchar)
DECLARE_DTYPE(u16, ushort)
DECLARE_DTYPE(u32, uint)
DECLARE_DTYPE(u64, ulong)
DECLARE_DTYPE(f32, float)
DECLARE_DTYPE(c64, float2)
#if HAS_FLOAT64
DECLARE_DTYPE(f64, double)
DECLARE_DTYPE(c128, double2)
#endif

typedef float f16_t;
typedef ushort f16_stored;

INLINE float load_f16(ushort bits) { return vload_half(0, (const __private half *)&bits); }

INLINE ushort store_f16(float x) {
    ushort bits;
    vstore_half_rte(x, 0, (__private half *)&bits);
    return bits;
}

INLINE float round_f16(float x) { return load_f16(store_f16(x)); }
