// Template: logarithms and exponentials that have the same rounding errors on every device.

// The bits as a number in (0, 1]. Small ones keep their full precision, and ~bits gives 1 minus it.
INLINE NUM FN(fine_fraction)(const ulong bits) {
    const NUM lower = ((NUM)(uint)bits + LITERAL(0.5)) * LITERAL(0x1p-32);
    return ((NUM)(uint)(bits >> 32) + lower) * LITERAL(0x1p-32);
}

// log(y) - less, for a finite y > 0, where `less` is 0 or `near`. `near` is y - 1, as the caller
// knows it before rounding; it takes y's place close to 1. Zero counts as the least normal number.
INLINE NUM FN(exact_log_less)(const NUM y, const NUM near, const NUM less) {
    // y = 2^octaves (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    const BITS start = TO_BITS(LITERAL(0.7071067811865475244));
    const BITS moved = TO_BITS(y) + (TO_BITS((NUM)1) - start);
    const int octaves = (int)(moved >> FRACTION_BITS) - EXPONENT_BIAS;
    const NUM f = FROM_BITS((moved & (((BITS)1 << FRACTION_BITS) - 1)) + start) - 1;
    const NUM x = octaves ? f : near;
    NUM sum = 0;
    JOIN(RANDOM_LOG_, REAL_CODE)(RANDOM_TERMS)
    return (((NUM)octaves * REAL_LN2 + x) - less) + x * x * sum;
}

INLINE NUM FN(random_log)(const NUM y) { return FN(exact_log_less)(y, y - 1, 0); }

INLINE NUM FN(random_log1p)(const NUM x) { return FN(exact_log_less)(1 + x, x, 0); }

// -log(1 - u) for a uniform u. It is never zero, and both of its tails reach to 2^-65.
INLINE NUM FN(fine_exponential)(const ulong bits) {
    return -FN(exact_log_less)(FN(fine_fraction)(~bits), -FN(fine_fraction)(bits), 0);
}

// exp(y) - less, where `less` is 0 or 1.
INLINE NUM FN(exact_exp_less)(const NUM y, const NUM less) {
    const NUM limit = BY_PRECISION(160.0f, 1100.0);  // Past it, the result no longer changes.
    const NUM bounded = y > limit ? limit : y < -limit ? -limit : y;
    const NUM k = INSTRUCTION(floor)((y == y ? bounded : 0) * REAL_LOG2_E + LITERAL(0.5));
    // log(2) in two parts, of which the first is short enough for an exact product.
    const NUM x = (bounded - k * BY_PRECISION(0x1.62e4p-1f, 0x1.62e42feep-1)) -
                  k * BY_PRECISION(0x1.7f7d1cp-20f, 0x1.a39ef35793c76p-33);
    NUM sum = 0;
    JOIN(RANDOM_EXP_, REAL_CODE)(RANDOM_TERMS)
    const NUM rise = x + x * x * sum;
    // 2^k in two factors, so that the result can overflow or end among the subnormals.
    const int first = (int)k >> 1, second = (int)k - first;
    const NUM whole = (1 + rise) * FROM_BITS((BITS)(first + EXPONENT_BIAS) << FRACTION_BITS) *
                      FROM_BITS((BITS)(second + EXPONENT_BIAS) << FRACTION_BITS);
    return k == 0 ? rise + (1 - less) : whole - less;
}

INLINE NUM FN(random_exp)(const NUM x) { return FN(exact_exp_less)(x, 0); }

INLINE NUM FN(random_expm1)(const NUM x) { return FN(exact_exp_less)(x, 1); }
