// Template: exp, exp2 and expm1. Each writes its result as 2^k e^r with k whole and r small.

// Past these, every result is 0 or infinite. A NaN passes through.
INLINE NUM FN(clamp_exponent)(NUM x) {
    const NUM limit = BY_PRECISION(160.0f, 1100.0);
    NUM capped = x > limit ? limit : x;
    return capped < -limit ? -limit : capped;
}

INLINE NUM FN(nearest_whole)(NUM x, NUM factor) {
    return MULTIPLY_ADD(x, factor, SHIFTER) - SHIFTER;
}

// 2^k for the exponent of a normal number.
INLINE NUM FN(power_of_two)(NUM k) {
    return FROM_BITS(TO_BITS(k + (SHIFTER + EXPONENT_BIAS)) << FRACTION_BITS);
}

// x 2^k, in two steps so that it can overflow or end among the subnormals.
INLINE NUM FN(scale)(NUM x, NUM k) {
    NUM first = FN(nearest_whole)(k, LITERAL(0.5));
    return x * FN(power_of_two)(first) * FN(power_of_two)(k - first);
}

INLINE NUM FN(small_expm1)(NUM r) { return MULTIPLY_ADD(r * r, SERIES(exp_series, r), r); }

// e^x / 2^k - 1.
INLINE NUM FN(reduced_expm1)(NUM x, NUM k) {
    return FN(small_expm1)(MULTIPLY_ADD(k, -LN2_LOW, MULTIPLY_ADD(k, -LN2_HIGH, x)));
}

// e^x 2^octaves.
INLINE NUM FN(scaled_exp)(NUM x, int octaves) {
    x = FN(clamp_exponent)(x);
    NUM k = FN(nearest_whole)(x, REAL_LOG2_E);
    return FN(scale)(1 + FN(reduced_expm1)(x, k), octaves ? k + octaves : k);
}

INLINE NUM FN(exp)(NUM x) { return FN(scaled_exp)(x, 0); }

INLINE NUM FN(exp2)(NUM x) {
    x = FN(clamp_exponent)(x);
    NUM k = FN(nearest_whole)(x, 1);
    return FN(scale)(1 + FN(small_expm1)((x - k) * REAL_LN2), k);
}

// Works at half size, because the largest finite results have a 2^k that is not.
INLINE NUM FN(expm1)(NUM x) {
    const NUM overflows = BY_PRECISION(89.0f, 710.0);
    NUM bounded = x > overflows ? overflows : x < -40 ? -40 : x;
    NUM k = FN(nearest_whole)(bounded, REAL_LOG2_E);
    NUM power = FN(power_of_two)(k - 1);
    NUM result = 2 * MULTIPLY_ADD(power, FN(reduced_expm1)(bounded, k), power - LITERAL(0.5));
    return FN(fabs)(x) < REAL_EPSILON / 4 ? x : result;
}
