// Template for the integers. Arithmetic is done in WRAPPING, an unsigned type at least as wide as
// an int, because signed overflow is undefined.
#include "math/whole.cl"

INLINE NUM FN(add)(NUM x, NUM y) { return (NUM)((WRAPPING)x + (WRAPPING)y); }
INLINE NUM FN(subtract)(NUM x, NUM y) { return (NUM)((WRAPPING)x - (WRAPPING)y); }
INLINE NUM FN(multiply)(NUM x, NUM y) { return (NUM)((WRAPPING)x * (WRAPPING)y); }
INLINE NUM FN(square)(NUM x) { return FN(multiply)(x, x); }
INLINE NUM FN(negative)(NUM x) { return FN(subtract)(0, x); }
#ifdef GPUARR_SIMULATED  // LLVM turns the conditional into an intrinsic that Oclgrind lacks.
INLINE NUM FN(absolute)(NUM x) { return (NUM)abs(x); }
#else
INLINE NUM FN(absolute)(NUM x) { return x < 0 ? FN(negative)(x) : x; }
#endif
INLINE NUM FN(sign)(NUM x) { return (x > 0) - (x < 0); }

INLINE int FN(is_minus_one)(NUM x) { return (x < 0) & (x == (NUM)-1); }

// A CPU traps on a division by 0, and on the most negative integer divided by -1.
INLINE NUM FN(safe_divisor)(NUM y) { return (y == 0) | FN(is_minus_one)(y) ? 1 : y; }

// C's quotient. A CPU has no vector division of integers, but a double's is exact up to 32 bits.
INLINE NUM FN(quotient)(NUM x, NUM y) {
#if CPU_KERNELS && HAS_FLOAT64
    if (sizeof(NUM) < 8) return (NUM)((double)x / FN(safe_divisor)(y));
#endif
    return x / FN(safe_divisor)(y);
}

INLINE NUM FN(fmod)(NUM x, NUM y) { return x - FN(quotient)(x, y) * FN(safe_divisor)(y); }

// Whether C's quotient, which is rounded towards zero, lies above the floor.
INLINE int FN(is_above_floor)(NUM rest, NUM y) { return (rest != 0) & ((rest < 0) != (y < 0)); }

INLINE NUM FN(remainder)(NUM x, NUM y) {
    NUM rest = FN(fmod)(x, y);
    return FN(is_above_floor)(rest, y) ? FN(add)(rest, y) : rest;
}

INLINE NUM FN(floor_divide)(NUM x, NUM y) {
    NUM quotient = FN(quotient)(x, y) - FN(is_above_floor)(FN(fmod)(x, y), y);
    return y == 0 ? 0 : FN(is_minus_one)(y) ? FN(negative)(x) : quotient;
}

// NumPy computes 1.0 / x and casts it. Mesa 22.3 gets a second conditional wrong here for int8.
INLINE NUM FN(reciprocal)(NUM x) {
    return x == 0 ? FN(cast)(INFINITY) : (x == 1) - FN(is_minus_one)(x);
}

// The host refuses a negative exponent.
INLINE NUM FN(power)(NUM x, NUM y) {
    WRAPPING result = 1, factor = x;
    for (WRAPPING exponent = y; exponent != 0; exponent >>= 1) {
        result *= exponent & 1 ? factor : 1;
        factor *= factor;
    }
    return (NUM)result;
}

INLINE NUM FN(invert)(NUM x) { return ~x; }

// OpenCL takes a count modulo the width. NumPy shifts everything out, also for a negative count.
INLINE int FN(is_short_shift)(NUM count) { return (WRAPPING)count < 8 * sizeof(NUM); }

INLINE NUM FN(left_shift)(NUM x, NUM count) {
    return FN(is_short_shift)(count) ? (NUM)((WRAPPING)x << count) : 0;
}

INLINE NUM FN(right_shift)(NUM x, NUM count) {
    return FN(is_short_shift)(count) ? x >> count : x < 0 ? (NUM)-1 : 0;
}

// The absolute value, which for the most negative integer only an unsigned type can hold.
INLINE WRAPPING FN(magnitude)(NUM x) { return x < 0 ? 0 - (WRAPPING)x : (WRAPPING)x; }

INLINE u8_t FN(bitwise_count)(NUM x) { return popcount(FN(magnitude)(x)); }

INLINE WRAPPING FN(common_divisor)(WRAPPING x, WRAPPING y) {
    while (y != 0) {
        const WRAPPING rest = x % y;
        x = y;
        y = rest;
    }
    return x;
}

INLINE NUM FN(gcd)(NUM x, NUM y) {
    return (NUM)FN(common_divisor)(FN(magnitude)(x), FN(magnitude)(y));
}

INLINE NUM FN(lcm)(NUM x, NUM y) {
    const WRAPPING divisor = FN(common_divisor)(FN(magnitude)(x), FN(magnitude)(y));
    return (NUM)(FN(magnitude)(x) / (divisor == 0 ? 1 : divisor) * FN(magnitude)(y));
}
