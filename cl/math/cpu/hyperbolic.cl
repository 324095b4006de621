// Template: sinh, cosh, tanh and their inverses. Near zero the exponentials would cancel, so a
// polynomial takes over. Both sides of each choice are computed, which leaves no branch.

INLINE NUM FN(sinh)(NUM x) {
    NUM size = FN(fabs)(x), halved = FN(scaled_exp)(size, -1);
    NUM near = ODD_SERIES(sinh_series, size), far = halved - LITERAL(0.25) / halved;
    return FN(copysign)(size < 1 ? near : far, x);
}

INLINE NUM FN(cosh)(NUM x) {
    NUM halved = FN(scaled_exp)(FN(fabs)(x), -1);
    return halved + LITERAL(0.25) / halved;
}

INLINE NUM FN(tanh)(NUM x) {
    NUM size = FN(fabs)(x), twice = size > 20 ? 40 : 2 * size;
    NUM k = FN(nearest_whole)(twice, REAL_LOG2_E), power = FN(power_of_two)(k);
    NUM far = 1 - 2 / MULTIPLY_ADD(power, FN(reduced_expm1)(twice, k), power + 1);
    NUM near = ODD_SERIES(tanh_series, size);
    return FN(copysign)(size < LITERAL(0.625) ? near : far, x);
}

// log1p(excess), unless x is so large that the answer is log(2 x) and `excess` may have overflowed.
INLINE NUM FN(hyperbolic_angle)(NUM x, NUM excess) {
    int is_large = x > LITERAL(0x1p30);
    return FN(log1p)(is_large ? x - 1 : excess) + (is_large ? REAL_LN2 : 0);
}

INLINE NUM FN(arcsinh)(NUM x) {
    NUM size = FN(fabs)(x), excess = size + x * x / (1 + FN(sqrt)(MULTIPLY_ADD(x, x, 1)));
    return FN(copysign)(FN(hyperbolic_angle)(size, excess), x);
}

INLINE NUM FN(arccosh)(NUM x) {
    NUM above = x - 1, excess = above + FN(sqrt)(MULTIPLY_ADD(above, above, 2 * above));
    return FN(hyperbolic_angle)(x, x < 1 ? REAL_NAN : excess);
}

INLINE NUM FN(arctanh)(NUM x) {
    NUM size = FN(fabs)(x), excess = 2 * size / (1 - size);
    return FN(copysign)(FN(log1p)(size > 1 ? REAL_NAN : excess) / 2, x);
}
