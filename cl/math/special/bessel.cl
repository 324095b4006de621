// Template: Bessel functions of orders 0 and 1, and the modified ones.

#define TWO_BY_PI LITERAL(0.6366197723675813430755)

// Hankel's form sqrt(2 / (pi x)) (P cos(x - shift) - Q sin(x - shift)), for x from 2 on. The shift
// is pi / 4 and then `quarters` quarter turns. Subtracting it from a large x would round it away.
INLINE NUM FN(hankel_wave)(NUM x, int order, int quarters) {
    NUM inverse = FN(divide)(1, x), square = inverse * inverse;
    NUM p = FN(quotient)(order ? FN(hankel_p1)(square) : FN(hankel_p0)(square));
    NUM q = FN(quotient)(order ? FN(hankel_q1)(square) : FN(hankel_q0)(square)) * inverse;
    NUM sine = FN(sin)(x), cosine = FN(cos)(x), sum = sine + cosine, difference = sine - cosine;
    NUM wave = quarters == 1 ? MAD(p, difference, q * sum) : MAD(p, sum, -q * difference);
    return FN(divide)((quarters == 2 ? -wave : wave) * LITERAL(0.5641895835477562869481),
                      FN(sqrt)(x));
}

INLINE NUM FN(special_j0)(NUM x) {
    return FN(fabs)(x) < 2 ? FN(j0_series)(x * x) : FN(hankel_wave)(FN(fabs)(x), 0, 0);
}

INLINE NUM FN(special_j1)(NUM x) {
    if (FN(fabs)(x) < 2) return x * FN(j1_series)(x * x);
    return FN(sign)(x) * FN(hankel_wave)(FN(fabs)(x), 1, 1);
}

INLINE NUM FN(special_y0)(NUM x) {
    if (x >= 2) return FN(hankel_wave)(x, 0, 1);
    return MAD(TWO_BY_PI * FN(log)(x), FN(j0_series)(x * x), FN(y0_series)(x * x));
}

INLINE NUM FN(special_y1)(NUM x) {
    if (x >= 2) return FN(hankel_wave)(x, 1, 2);
    NUM regular = MAD(TWO_BY_PI * FN(log)(x), FN(j1_series)(x * x), FN(y1_series)(x * x));
    return x == 0 ? -REAL_INFINITY : MAD(x, regular, -FN(divide)(TWO_BY_PI, x));
}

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
