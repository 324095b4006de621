// Template: the logistic function and its relatives, and the terms of entropies.

INLINE NUM FN(special_expit)(NUM x) {
    NUM small = FN(exp)(-FN(fabs)(x));
    return FN(divide)(x < 0 ? small : 1, 1 + small);
}

INLINE NUM FN(special_log_expit)(NUM x) {
    return FN(negative)((x < 0 ? -x : 0) + FN(log1p)(FN(exp)(-FN(fabs)(x))));
}

// Around 1/2 the odds are near 1, and only their distance from it keeps its digits.
INLINE NUM FN(special_logit)(NUM p) {
    int is_low = p < LITERAL(0.3);
    NUM ratio = FN(divide)(is_low ? p : 2 * p - 1, 1 - p);
    NUM of_odds = FN(log)(ratio), of_distance = FN(log1p)(ratio);
    return is_low ? of_odds : of_distance;
}

INLINE NUM FN(special_xlogy)(NUM x, NUM y) {
    NUM product = x * FN(log)(y);
    return (x == 0) & (y == y) ? 0 : product;
}

// A driver's log1p may change the last bit of a subnormal, which x would magnify.
INLINE NUM FN(special_xlog1py)(NUM x, NUM y) {
    NUM product = x * (FN(fabs)(y) < REAL_EPSILON / 4 ? y : FN(log1p)(y));
    return (x == 0) & (y == y) ? 0 : product;
}

INLINE NUM FN(special_entr)(NUM x) {
    NUM product = FN(negative)(x * FN(log)(x));
    return x == 0 ? 0 : x < 0 ? -REAL_INFINITY : product;
}

INLINE NUM FN(special_rel_entr)(NUM x, NUM y) {
    NUM ratio = FN(divide)(x, y);
    int is_held = (ratio > REAL_SMALLEST_NORMAL) & (ratio < REAL_INFINITY);
    NUM far = FN(log)(is_held ? ratio : x) - FN(log)(is_held ? 1 : y);
    NUM near = FN(log1p)(FN(divide)(x - y, y));
    NUM product = x * ((ratio > LITERAL(0.5)) & (ratio < 2) ? near : far);
    NUM limit = (x == 0) & (y >= 0) ? 0 : REAL_INFINITY;
    return (x != x) | (y != y) | ((x > 0) & (y > 0)) ? product : limit;
}
