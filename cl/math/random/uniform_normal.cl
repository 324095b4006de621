// Template for float32 and float64: uniform and normal numbers.
// `exact` marks a function that has the same rounding errors on every device.

// The leading 24 or 53 bits as a number in [0, 1).
INLINE NUM FN(fraction)(const ulong bits) {
    return BY_PRECISION((float)(int)(bits >> 40), (double)(bits >> 11)) * (REAL_EPSILON / 2);
}

INLINE NUM FN(exact_log1p)(const NUM x) {
    NUM sum = 0;
    JOIN(RANDOM_LOG_, REAL_CODE)(RANDOM_TERMS)
    return x + x * x * sum;
}

// sin(pi/2 t) for t in [-1, 1].
INLINE NUM FN(exact_quarter_sine)(const NUM t) {
    const NUM x = t * t;
    NUM sum = 0;
    JOIN(RANDOM_SIN_, REAL_CODE)(RANDOM_TERMS)
    return t * sum;
}

// Newton's method, from a guess that halves the exponent. It is finite for zero.
INLINE NUM FN(exact_inverse_root)(const NUM x) {
    const NUM half_x = x * LITERAL(0.5);
    NUM y = FROM_BITS(BY_PRECISION(0x5f375a86u, 0x5fe6eb50c7b537a9ul) - (TO_BITS(x) >> 1));
#define NEWTON_STEP y = y + y * (LITERAL(0.5) - half_x * y * y);
    NEWTON_STEP NEWTON_STEP NEWTON_STEP BY_PRECISION(, NEWTON_STEP)
#undef NEWTON_STEP
    return y;
}

// -log(u), for u in (0, 1]. Eleven more bits than a fraction has lengthen the tail.
INLINE NUM FN(exponential)(const ulong bits) {
    const int more = (int)(bits >> BY_PRECISION(29, 0)) & 0x7ff;
    const NUM u = FN(fraction)(bits) + (NUM)(2 * more + 1) * (REAL_EPSILON * LITERAL(0x1p-13));
    // u = 2^-octaves (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    const BITS start = TO_BITS(LITERAL(0.7071067811865475244));
    const BITS moved = TO_BITS(u) + (TO_BITS((NUM)1) - start);
    const int octaves = EXPONENT_BIAS - (int)(moved >> FRACTION_BITS);
    const NUM f = FROM_BITS((moved & (((BITS)1 << FRACTION_BITS) - 1)) + start) - 1;
    return (NUM)octaves * REAL_LN2 - FN(exact_log1p)(f);
}

// Functions are named after their arguments, so the result's dtype is part of these names.
INLINE NUM JOIN(FN(random_uniform), _u64)(ulong key, ulong stream, ulong counter) {
    return FN(fraction)(philox(key, stream, counter).first);
}

// Box and Muller's method. Half a turn is enough for one number.
INLINE NUM JOIN(FN(random_normal), _u64)(ulong key, ulong stream, ulong counter) {
    const RandomBlock block = philox(key, stream, counter);
    const NUM square = 2 * FN(exponential)(block.first);
    const NUM angle = (2 * FN(fraction)(block.second) - 1) + REAL_EPSILON / 2;
    return square * FN(exact_inverse_root)(square) * FN(exact_quarter_sine)(angle);
}
