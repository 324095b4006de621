// Template: Bessel functions of orders 0 and 1, and the modified ones.

#define TWO_BY_PI LITERAL(0.6366197723675813430755)

// Hankel's form sqrt(2 / (pi x)) (P cos(x - shift) - Q sin(x - shift)), for x from 2 on. The shift
// is pi / 4 and then `quarters` quarter turns. Subtracting it from a large x would round it away.
INLINE NUM FN(hankel_wave)(NUM x, int order, int quarters, int is_fast) {
    NUM inverse = FN(divide)(1, x), square = inverse * inverse;
    NUM p = FN(quotient)(order ? FN(hankel_p1)(square) : FN(hankel_p0)(square));
    NUM q = FN(quotient)(order ? FN(hankel_q1)(square) : FN(hankel_q0)(square)) * inverse;
    NUM sine = is_fast ? FAST(sin_)(x) : FN(sin)(x), cosine = is_fast ? FAST(cos_)(x) : FN(cos)(x);
    NUM sum = sine + cosine, difference = sine - cosine;
    NUM wave = quarters == 1 ? MAD(p, difference, q * sum) : MAD(p, sum, -q * difference);
    return FN(divide)((quarters == 2 ? -wave : wave) * LITERAL(0.5641895835477562869481),
                      FN(sqrt)(x));
}

INLINE NUM FN(first_kind)(NUM x, int order, int is_fast) {
    if (FN(fabs)(x) < 2) return order ? x * FN(j1_series)(x * x) : FN(j0_series)(x * x);
    NUM wave = FN(hankel_wave)(FN(fabs)(x), order, order, is_fast);
    return order & (x < 0) ? -wave : wave;
}

INLINE NUM FN(second_kind)(NUM x, int order, int is_fast) {
    if (x >= 2) return FN(hankel_wave)(x, order, order + 1, is_fast);
    NUM logarithm = TWO_BY_PI * FN(log)(x);
    if (order == 0) return MAD(logarithm, FN(j0_series)(x * x), FN(y0_series)(x * x));
    NUM regular = MAD(logarithm, FN(j1_series)(x * x), FN(y1_series)(x * x));
    return x == 0 ? -REAL_INFINITY : MAD(x, regular, -FN(divide)(TWO_BY_PI, x));
}

// These have the two speeds of the sine; see cpu/trigonometric.cl.
INLINE NUM FN(special_j0)(NUM x) { return FN(first_kind)(x, 0, 0); }
INLINE NUM FAST(special_j0_)(NUM x) { return FN(first_kind)(x, 0, 1); }
INLINE int IS_HARD(special_j0_)(NUM x) { return IS_HARD(sin_)(x); }

INLINE NUM FN(special_j1)(NUM x) { return FN(first_kind)(x, 1, 0); }
INLINE NUM FAST(special_j1_)(NUM x) { return FN(first_kind)(x, 1, 1); }
INLINE int IS_HARD(special_j1_)(NUM x) { return IS_HARD(sin_)(x); }

INLINE NUM FN(special_y0)(NUM x) { return FN(second_kind)(x, 0, 0); }
INLINE NUM FAST(special_y0_)(NUM x) { return FN(second_kind)(x, 0, 1); }
INLINE int IS_HARD(special_y0_)(NUM x) { return IS_HARD(sin_)(x); }

INLINE NUM FN(special_y1)(NUM x) { return FN(second_kind)(x, 1, 0); }
INLINE NUM FAST(special_y1_)(NUM x) { return FN(second_kind)(x, 1, 1); }
INLINE int IS_HARD(special_y1_)(NUM x) { return IS_HARD(sin_)(x); }

// i0 or i1, times e^-|x| if it `is_scaled`.
INLINE NUM FN(modified_bessel)(NUM x, int order, int is_scaled) {
    NUM size = FN(fabs)(x), t = FN(divide)(16, size) - 1;
    NUM near = order ? size * FN(i1_series)(x * x) : FN(i0_series)(x * x);
    NUM far = FN(divide)(order ? FN(i1_tail)(t) : FN(i0_tail)(t), FN(sqrt)(size));
    // e^x overflows before i0 does, so it is applied in halves.
    NUM power = FN(exp)(is_scaled ? -size : size / 2);
    NUM result = size < 8 ? (is_scaled ? near * power : near)
                          : (is_scaled ? far : far * power * power);
    return order ? FN(copysign)(result, x) : result;
}

INLINE NUM FN(special_i0)(NUM x) { return FN(modified_bessel)(x, 0, 0); }

INLINE NUM FN(special_i1)(NUM x) { return FN(modified_bessel)(x, 1, 0); }

INLINE NUM FN(special_i0e)(NUM x) { return FN(modified_bessel)(x, 0, 1); }

INLINE NUM FN(special_i1e)(NUM x) { return FN(modified_bessel)(x, 1, 1); }
