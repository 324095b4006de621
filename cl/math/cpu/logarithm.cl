// Template: log, log1p, log2 and log10.

// A positive x as 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
typedef struct {
    NUM k, f;
} FN(Octave);

INLINE FN(Octave) FN(split_octave)(NUM x) {
    const BITS start = TO_BITS(LITERAL(0.7071067811865475244));
    int is_subnormal = x < REAL_SMALLEST_NORMAL;
    BITS bits = TO_BITS(is_subnormal ? x * LITERAL(0x1p60) : x) + (TO_BITS((NUM)1) - start);
    // The exponent becomes a number through the shifter: AVX2 cannot convert 64-bit integers.
    NUM shifted = FROM_BITS((bits >> FRACTION_BITS) | TO_BITS(SHIFTER));
    FN(Octave) split;
    split.k = shifted - (is_subnormal ? SHIFTER + EXPONENT_BIAS + 60 : SHIFTER + EXPONENT_BIAS);
    split.f = FROM_BITS((bits & (((BITS)1 << FRACTION_BITS) - 1)) + start) - 1;
    return split;
}

// log(1 + f) - (f - f^2 / 2), from log(1 + f) = 2 atanh(f / (2 + f)).
INLINE NUM FN(log_tail)(NUM f) {
    NUM s = f / (2 + f), z = s * s;
    return s * MULTIPLY_ADD(z, SERIES(log_series, z), f * f / 2);
}

// `result` where x is positive and finite, and otherwise what every logarithm gives.
INLINE NUM FN(with_log_limits)(NUM x, NUM result) {
    NUM limit = x == 0 ? -REAL_INFINITY : x < 0 ? REAL_NAN : x;
    return (x > 0) & (x < REAL_INFINITY) ? result : limit;
}

// log(x) + small, where `small` is added before anything rounds it away.
INLINE NUM FN(log_plus)(NUM x, NUM small) {
    FN(Octave) split = FN(split_octave)(x);
    NUM f = split.f, low = FN(log_tail)(f) + MULTIPLY_ADD(split.k, LN2_LOW, small);
    return FN(with_log_limits)(x, MULTIPLY_ADD(split.k, LN2_HIGH, f - (f * f / 2 - low)));
}

INLINE NUM FN(log)(NUM x) { return FN(log_plus)(x, 0); }

INLINE NUM FN(log1p)(NUM x) {
    NUM sum = 1 + x, lost = x - (sum - 1);
    NUM result = FN(log_plus)(sum, lost / sum);
    return sum == 1 ? x : result;
}

// k of_two + log(1 + f) of_e, for the logarithms of 2 and e in some base, each as a short part and
// the rest. The large products are exact, so a whole power of the base gives a whole number.
INLINE NUM FN(log_in_base)(NUM x, NUM of_two, NUM of_two_low, NUM of_e, NUM of_e_low) {
    FN(Octave) split = FN(split_octave)(x);
    NUM f = split.f, half_square = f * f / 2;
    NUM high = LEADING_BITS(BY_PRECISION(12, 21), f - half_square);
    NUM low = ((f - high) - half_square) + FN(log_tail)(f);
    NUM octaves = split.k * of_two, fraction = high * of_e, sum = octaves + fraction;
    NUM rest = MULTIPLY_ADD(low, of_e, MULTIPLY_ADD(high + low, of_e_low, split.k * of_two_low));
    return FN(with_log_limits)(x, sum + (rest + ((octaves - sum) + fraction)));
}

INLINE NUM FN(log2)(NUM x) {
    return FN(log_in_base)(x, 1, 0, BY_PRECISION(0x1.716p0f, 0x1.7154768p0),
                           BY_PRECISION(-0x1.7135a8p-13f, -0x1.6a3e80f444178p-27));
}

INLINE NUM FN(log10)(NUM x) {
    return FN(log_in_base)(x, BY_PRECISION(0x1.344p-2f, 0x1.3441350ap-2),
                           BY_PRECISION(0x1.3509f8p-18f, -0x1.0c0219dc1da99p-39),
                           BY_PRECISION(0x1.bccp-2f, 0x1.bcb7b18p-2),
                           BY_PRECISION(-0x1.09d5b2p-15f, -0x1.6c8d78e6acaa4p-29));
}
