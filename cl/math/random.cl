// Random numbers as pure functions of a key, a stream and a counter; docs/random.md defines them.
//
// The results are a promise, bit for bit, on every device. So no result may change, and nothing
// here or in random/ calls a vendor's built-in whose last bits are its own. This file uses only
// integer operations and exactly rounded +, - and *. The families in random/ also divide and take
// square roots, which some devices round badly in float32.
#pragma once
#include "math/template.cl"

// Each operation waits for the one before it, so a CPU should work on several vectors at once.
#define HAS_LONG_CHAINS

// The four words of one block, in two pairs with the earlier word on top.
typedef struct {
    ulong first, second;
} RandomBlock;

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
INLINE RandomBlock philox(const ulong key, const ulong stream, const ulong counter) {
    uint c0 = counter, c1 = counter >> 32, c2 = stream, c3 = stream >> 32;
    uint k0 = key, k1 = key >> 32;
#define PHILOX_ROUND                                                               \
    {                                                                              \
        const ulong p0 = (ulong)c0 * 0xd2511f53u, p2 = (ulong)c2 * 0xcd9e8d57u;    \
        c0 = (uint)(p2 >> 32) ^ c1 ^ k0, c1 = p2;                                  \
        c2 = (uint)(p0 >> 32) ^ c3 ^ k1, c3 = p0;                                  \
        k0 += 0x9e3779b9u, k1 += 0xbb67ae85u;                                      \
    }
    // Written out, because PoCL does not always unroll a loop.
    PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND
    PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND PHILOX_ROUND
    const RandomBlock block = {(ulong)c0 << 32 | c1, (ulong)c2 << 32 | c3};
    return block;
}

// The upper half of a product. The built-in is a call on PoCL, which does not vectorise.
INLINE ulong upper_product(const ulong x, const ulong y) {
    const ulong x0 = (uint)x, x1 = x >> 32, y0 = (uint)y, y1 = y >> 32;
    const ulong middle = x1 * y0 + (x0 * y0 >> 32);
    return x1 * y1 + (middle >> 32) + ((x0 * y1 + (uint)middle) >> 32);
}

// From 0 to `last`: the block, as a fraction of 128 bits, times their number.
INLINE ulong random_integer_u64(ulong key, ulong stream, ulong counter, ulong last) {
    const RandomBlock block = philox(key, stream, counter);
    const ulong span = last + 1, lower = block.first * span;
    const ulong carry = lower + upper_product(block.second, span) < lower;
    return span ? upper_product(block.first, span) + carry : block.first;
}

// Polynomials, highest power first, from mpmath.chebyfit:
//     log  (log(1 + f) - f) / f^2          f in [-0.293, 0.4143]
//     sin  sin(pi/2 sqrt(z)) / sqrt(z)     z in [0, 1]
#define RANDOM_LOG_f32(X)                                                 \
    X(0, -0x1.3a6096p-4f) X(0x1.049966p-3f, -0x1.0cdbeap-3f)              \
    X(0x1.22e936p-3f, -0x1.54833cp-3f) X(0x1.99a01cp-3f, -0x1.00020ep-2f) \
    X(0x1.555554p-2f, -0x1.fffffep-2f)
#define RANDOM_SIN_f32(X)                                  \
    X(0, 0x1.3e142p-13f) X(-0x1.32531ep-8f, 0x1.4668fp-4f) \
    X(-0x1.4abbc4p-1f, 0x1.921fb6p0f)
#define RANDOM_LOG_f64(X)                          \
    X(0x1.ae74754cc8c3bp-6, -0x1.e71c6685b311ep-5) \
    X(0x1.080237f1b0ac6p-4, -0x1.d06c4bbc00603p-5) \
    X(0x1.d1cf6346797dfp-5, -0x1.fc1cbaf1341e8p-5) \
    X(0x1.11b66457bc717p-4, -0x1.24ccb82c1b2ep-4)  \
    X(0x1.3b0ccdf1b376ep-4, -0x1.5551d1d722de3p-4) \
    X(0x1.745d387d12da8p-4, -0x1.9999b7fafa8e3p-4) \
    X(0x1.c71c71c303d45p-4, -0x1.ffffff6ebf6fap-4) \
    X(0x1.2492492389e42p-3, -0x1.5555555602e45p-3) \
    X(0x1.999999999c6a4p-3, -0x1.ffffffffff5f8p-3) \
    X(0x1.5555555555548p-2, -0x1p-1)
#define RANDOM_SIN_f64(X)                            \
    X(0, 0x1.9d462020fcc78p-38)                      \
    X(-0x1.6f7acdb8f658p-31, 0x1.e8f3675ee37ddp-25)  \
    X(-0x1.e3074dfaf87afp-19, 0x1.5078348551854p-13) \
    X(-0x1.32d2cce627c86p-8, 0x1.466bc6775aa7dp-4)   \
    X(-0x1.4abbce625be52p-1, 0x1.921fb54442d18p0)
// Taylor's series of (exp(r) - 1 - r) / r^2, for |r| up to log(2) / 2.
#define RANDOM_EXP_f32(X) X(1.0f / 5040, 1.0f / 720) X(1.0f / 120, 1.0f / 24) X(1.0f / 6, 0.5f)
#define RANDOM_EXP_f64(X)                                                   \
    X(1 / 6227020800.0, 1 / 479001600.0) X(1 / 39916800.0, 1 / 3628800.0)   \
    X(1 / 362880.0, 1 / 40320.0) X(1 / 5040.0, 1 / 720.0)                   \
    X(1 / 120.0, 1 / 24.0) X(1 / 6.0, 0.5)
// Two terms at a time, which halves the chain of dependent operations.
#define RANDOM_TERMS(odd, even) sum = sum * (x * x) + (odd * x + even);

// Attempt n of a rejection method reads the block at `stream + n`. No method here rejects more than
// 77% of its attempts, so fewer than one element in 10^29 runs out, and is given a central value.
#define MOST_ATTEMPTS 256
// What an attempt gives when it fails, where no result is negative.
#define REJECTED (-1)

#define EIGHT_FROM(X, n) X(n) X(n + 1) X(n + 2) X(n + 3) X(n + 4) X(n + 5) X(n + 6) X(n + 7)

#define MATH_CODE f32
#define REAL_CODE f32
#include "math/random/families.cl"
#undef REAL_CODE
#undef MATH_CODE

#if HAS_FLOAT64
#define MATH_CODE f64
#define REAL_CODE f64
#include "math/random/families.cl"
#undef REAL_CODE
#undef MATH_CODE
#endif

// An exponential waiting time at the rate `weight`. The first to arrive are a weighted sample
// without replacement, so it is the short times that must be fine-grained.
INLINE float random_arrival_u64(ulong key, ulong stream, ulong counter, ulong weight) {
    const ulong bits = philox(key, stream, counter).first;
    const float chance = (float)bits * 0x1p-64f;
    const float time = chance < 0.25f ? -exact_log1p_f32(-chance) : exponential_f32(~bits);
    const float root = exact_inverse_root_f32((float)(weight ? weight : 1));
    return weight ? time * 0x1p62f * root * root : INFINITY;
}
