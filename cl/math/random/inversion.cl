// Template: distributions that are a formula of one block.

// `size`, with the sign that the top bit says.
INLINE NUM FN(with_sign)(const NUM size, const ulong bits) { return bits >> 63 ? -size : size; }

// The whole part of x >= 0, or the largest integer if it does not fit.
INLINE long FN(saturated)(const NUM x) {
    const int fits = x < LITERAL(0x1p63);
    const long whole = (long)(fits ? x : 0);
    return fits ? whole : LONG_MAX;
}

INLINE NUM FN(random_exponential_u64)(ulong key, ulong stream, ulong counter, NUM scale) {
    return FN(fine_exponential)(philox(key, stream, counter).first) * scale;
}

INLINE NUM FN(random_laplace_u64)(ulong key, ulong stream, ulong counter, NUM scale) {
    const RandomBlock block = philox(key, stream, counter);
    return FN(with_sign)(FN(fine_exponential)(block.first), block.second) * scale;
}

INLINE NUM FN(random_logistic_u64)(ulong key, ulong stream, ulong counter, NUM scale) {
    const ulong bits = philox(key, stream, counter).first;
    return FN(random_log)(FN(fine_fraction)(bits) / FN(fine_fraction)(~bits)) * scale;
}

// The tangent of an angle, whose cosine is the sine of its complement.
INLINE NUM FN(random_cauchy_u64)(ulong key, ulong stream, ulong counter, NUM scale) {
    const RandomBlock block = philox(key, stream, counter);
    const NUM sine = FN(exact_quarter_sine)(FN(fine_fraction)(block.first));
    const NUM cosine = FN(exact_quarter_sine)(FN(fine_fraction)(~block.first));
    return FN(with_sign)(sine / cosine, block.second) * scale;
}

// The trials up to the first success, where a trial fails with the probability exp(-rate).
INLINE long FN(trials)(const ulong bits, const NUM rate) {
    const long failures = FN(saturated)(FN(fine_exponential)(bits) / INSTRUCTION(fabs)(rate));
    return failures + (failures < LONG_MAX);
}

INLINE long FN(random_geometric_u64)(ulong key, ulong stream, ulong counter, NUM p) {
    return FN(trials)(philox(key, stream, counter).first, -FN(random_log1p)(-p));
}

// Kemp (1981): a geometric number whose trials succeed with the probability (1 - p)^u.
INLINE long FN(random_logseries_u64)(ulong key, ulong stream, ulong counter, NUM p) {
    const RandomBlock block = philox(key, stream, counter);
    const NUM below_one = p < 1 ? p : 1 - REAL_EPSILON / 2;  // Narrowing may have rounded it up.
    const NUM power = FN(random_log1p)(-below_one) * FN(fine_fraction)(block.second);
    const NUM failure = INSTRUCTION(fabs)(FN(random_expm1)(power));
    return FN(trials)(block.first, -FN(exact_log_less)(failure, -FN(random_exp)(power), 0));
}
