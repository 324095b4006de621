// Template: powers and cube roots. x^y is e^(y log x), where the product magnifies the error of
// the logarithm. So it is worked with spare bits, enough to make 10^2 exactly 100.

#if BY_PRECISION(1, 0)  // float32 finds them in double.

// For a positive x. As a double, no float is subnormal.
INLINE double wide_log2(float x) {
    const ulong start = as_ulong(0.7071067811865475244);
    ulong bits = as_ulong((double)x) + (as_ulong(1.0) - start);
    double k = as_double((bits >> 52) | as_ulong(SHIFTER_f64)) - (SHIFTER_f64 + 1023);
    double m = as_double((bits & ((1ul << 52) - 1)) + start), s = (m - 1) / (m + 1);
    return multiply_add_f64(s, POLYNOMIAL(f64, power_log2_series_f64, s * s), k);
}

INLINE float narrow_exp2(double x) {
    x = x > 200 ? 200 : x;
    x = x < -200 ? -200 : x;
    double shifted = x + (SHIFTER_f64 + 1023), r = x - (shifted - (SHIFTER_f64 + 1023));
    double fraction = multiply_add_f64(r, POLYNOMIAL(f64, power_exp2_series_f64, r), 1);
    return (float)(fraction * as_double(as_ulong(shifted) << 52));
}

INLINE float positive_power_f32(float x, float y) { return narrow_exp2(y * wide_log2(x)); }

#else  // float64 finds them in sums of two doubles.

typedef struct {
    double high, low;
} Wide;

// a + b without error, where a is the larger or is 0.
INLINE Wide exact_sum(double a, double b) {
    Wide sum;
    sum.high = a + b;
    sum.low = (a - sum.high) + b;
    return sum;
}

// log x to about 64 bits, as k ln 2 + 2 atanh(s) + 2 atanh(d). s is so short that its cube is
// exact, and d is what cutting it short left over.
INLINE Wide wide_log(double x) {
    Octave_f64 split = split_octave_f64(x);
    double f = split.f, divisor = LEADING_BITS(17, 2 + f), ratio = f / (2 + f);
    double s = LEADING_BITS(17, ratio), z = s * s;
    double d = ((f - s * divisor) - s * (f - (divisor - 2))) / ((2 + f) * (1 - s * ratio));
    double cubic = LEADING_BITS(17, s * z * (2.0 / 3));
    double tail = (2 * s * z - 3 * cubic + 2 * d * d * d) * (1.0 / 3) + 2 * d;
    tail = MULTIPLY_ADD(s * z * z, SERIES(power_log_series, z), tail);
    Wide series = exact_sum(2 * s, cubic), sum = exact_sum(split.k * LN2_HIGH, series.high);
    sum.low += MULTIPLY_ADD(split.k, LN2_LOW, series.low) + tail;
    return sum;
}

INLINE double narrow_exp(double high, double low) {
    double x = clamp_exponent_f64(high), k = nearest_whole_f64(x, REAL_LOG2_E);
    low = x == high ? low : 0;
    Wide r = exact_sum(MULTIPLY_ADD(k, -LN2_HIGH, x), MULTIPLY_ADD(k, -LN2_LOW, low));
    Wide line = exact_sum(1, r.high);
    double rest = MULTIPLY_ADD(r.low, line.high, line.low);
    rest = MULTIPLY_ADD(r.high * r.high, SERIES(exp_series, r.high), rest);
    return scale_f64(line.high + rest, k);
}

INLINE double positive_power_f64(double x, double y) {
    Wide logarithm = wide_log(x);
    double high = LEADING_BITS(26, logarithm.high + logarithm.low), y_high = LEADING_BITS(26, y);
    double low = (logarithm.high - high) + logarithm.low;
    return narrow_exp(y_high * high, MULTIPLY_ADD(y - y_high, high, y * low));
}

#endif

// One step of Halley's method, from a guess so short that its square is exact.
INLINE NUM FN(cbrt)(NUM x) {
    NUM size = FN(fabs)(x), rough = FN(exp)(FN(log)(size) * LITERAL(0.3333333333333333));
    NUM guess = LEADING_BITS(BY_PRECISION(12, 26), rough), other = size / (guess * guess);
    NUM root = MULTIPLY_ADD(guess, (other - guess) / (2 * guess + other), guess);
    return (size > 0) & (size < REAL_INFINITY) ? FN(copysign)(root, x) : x;
}
