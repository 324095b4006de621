// Template: the gamma function, its logarithm, and the derivative of that.
//
// Negative arguments are reflected: gamma(x) gamma(1 - x) = pi / sin(pi x).

// Stirling's series serves from here on.
#define STIRLING_START 8

// Below this size, gamma multiplies its factors out, so the factorials that fit are exact.
#define PRODUCT_LIMIT BY_PRECISION(15, 24)

INLINE int FN(is_gamma_pole)(NUM x) { return (x <= 0) & (x == FN(floor)(x)); }

INLINE int FN(is_odd)(NUM whole) { return 2 * FN(floor)(whole / 2) != whole; }

// sin(pi r) / pi, for r from -1/2 to 1/2.
INLINE NUM FN(small_sine_over_pi)(NUM r) { return MAD(r * (r * r), FN(sinc_series)(r * r), r); }

// sin(pi x) / pi.
INLINE NUM FN(sine_over_pi)(PAIR x) {
    NUM whole = FN(rint)(x.high), rest = (x.high - whole) + x.low, more = FN(rint)(rest);
    NUM sine = FN(small_sine_over_pi)(rest - more);
    return FN(is_odd)(whole) != FN(is_odd)(more) ? -sine : sine;
}

// gammaln(x) - (x - 1/2) log(x) + x - log(2 pi) / 2.
INLINE NUM FN(stirling_rest)(NUM x) {
    NUM inverse = 1 / x;
    return inverse * FN(stirling_series)(inverse * inverse);
}

// gammaln(x), from STIRLING_START on.
INLINE PAIR FN(stirling)(PAIR x) {
    PAIR power = FN(pair_multiply)(FN(pair_plus)(x, LITERAL(-0.5)), FN(pair_log)(x));
    PAIR rest = FN(whole_sum)(LOG_ROOT_TWO_PI, LOG_ROOT_TWO_PI_REST + FN(stirling_rest)(x.high));
    return FN(pair_add)(FN(pair_subtract)(power, x), rest);
}

// 1 / gamma(1 + r), for r from -1/2 to 1/2.
INLINE NUM FN(inverse_factorial)(NUM r) { return MAD(r, FN(inverse_gamma_series)(r), 1); }

// gamma(x), below PRODUCT_LIMIT in size. Every factor is exact.
INLINE NUM FN(gamma_by_product)(NUM x) {
    NUM whole = FN(rint)(x), inverse = FN(inverse_factorial)(x - whole);
    int is_rising = whole > 0, count = is_rising ? (int)whole - 1 : -(int)whole;
    NUM product = is_rising ? 1 : x;
    for (int k = 1; k <= count; k++) product *= is_rising ? x - k : x + k;
    return FN(divide)(is_rising ? product : 1, is_rising ? inverse : inverse * product);
}

OUTLINE NUM FN(special_gamma)(NUM x) {
    if (x != x || (x < 0 && FN(is_gamma_pole)(x))) return REAL_NAN;
    if (FN(fabs)(x) < PRODUCT_LIMIT) return FN(gamma_by_product)(x);
    PAIR logarithm = FN(stirling)(FN(as_pair)(FN(at_most)(FN(fabs)(x), 1000)));
    if (x > 0) return FN(times_exp)(1, logarithm);
    NUM sine = FN(sine_over_pi)(FN(as_pair)(x));
    logarithm = FN(pair_add)(logarithm, FN(pair_log)(FN(whole_product)(-x, FN(fabs)(sine))));
    return FN(times_exp)(FN(copysign)(1, sine), FN(pair_negative)(logarithm));
}

// gammaln(1 + x), for x from -1/2 to 7.
INLINE NUM FN(log_factorial)(NUM x) {
    return x * (x - 1) * FN(quotient)(FN(gammaln_fraction)(x + 1));
}

INLINE NUM FN(special_gammaln)(NUM x) {
    NUM size = FN(fabs)(x), logarithm = FN(log)(size);
    int is_small = size < LITERAL(0.5);
    NUM near = FN(log_factorial)(is_small ? x : size - 1) - (is_small ? logarithm : 0);
    NUM rest = FN(stirling_rest)(size) + LITERAL(0.4189385332046727417803);  // log(2 pi / e) / 2
    NUM far = MAD(size - LITERAL(0.5), logarithm - 1, rest);
    NUM direct = size < STIRLING_START ? near + 0 : far;  // Adding 0 turns -0 into 0.
    NUM sine = FN(small_sine_over_pi)(x - FN(rint)(x));
    NUM reflected = sine == 0 ? REAL_INFINITY : -FN(log)(FN(fabs)(x * sine)) - direct;
    return size == REAL_INFINITY ? x : (x > 0) | is_small ? direct : reflected;
}

INLINE NUM FN(positive_digamma)(NUM x) {
    NUM inverse = FN(divide)(1, x), square = inverse * inverse;
    NUM from_root = (x - DIGAMMA_ROOT) - DIGAMMA_ROOT_REST;
    NUM near = from_root * FN(quotient)(FN(digamma_fraction)(x)) * inverse;
    NUM far = FN(log)(x) - MAD(square, FN(digamma_series)(square), LITERAL(0.5) * inverse);
    return x < STIRLING_START ? near : far;
}

INLINE NUM FN(special_digamma)(NUM x) {
    NUM direct = FN(positive_digamma)(x < 0 ? 1 - x : x), rest = x - FN(rint)(x);
    NUM cosine = REAL_PI * FN(small_sine_over_pi)(LITERAL(0.5) - FN(fabs)(rest));
    NUM reflected = direct - FN(divide)(cosine, FN(small_sine_over_pi)(rest));
    return x < 0 ? (rest == 0 ? REAL_NAN : reflected) : direct;
}
