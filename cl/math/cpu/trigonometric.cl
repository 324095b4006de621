// Template: sin, cos, tan and their inverses.
//
// A huge angle needs the built-in, and even a rare call keeps a loop from vectorising. So a loop
// calls sin_f32_fast, and runs a block again with sin_f32 if sin_f32_is_hard held anywhere in it.

// Negates x if the lowest bit of `flag` is set.
INLINE NUM FN(negate_if)(BITS flag, NUM x) {
    return FROM_BITS(TO_BITS(x) ^ (flag << (8 * sizeof(NUM) - 1)));
}

INLINE NUM FN(small_sin)(NUM r) { return ODD_SERIES(sin_series, r); }

INLINE NUM FN(small_cos)(NUM r) {
    NUM z = r * r;
    return MULTIPLY_ADD(z, MULTIPLY_ADD(z, SERIES(cos_series, z), LITERAL(-0.5)), 1);
}

INLINE NUM FN(sin_in_quadrant)(BITS quadrant, NUM rest) {
    NUM sine = FN(small_sin)(rest), cosine = FN(small_cos)(rest);
    return FN(negate_if)(quadrant >> 1, quadrant & 1 ? cosine : sine);
}

INLINE NUM FAST(sin_)(NUM x) {
    FN(Angle) angle = FN(split_angle)(FN(fabs)(x));
    return FN(negate_if)(FN(signbit)(x), FN(sin_in_quadrant)(angle.quadrant, angle.rest));
}

INLINE NUM FAST(cos_)(NUM x) {
    FN(Angle) angle = FN(split_angle)(FN(fabs)(x));
    return FN(sin_in_quadrant)(angle.quadrant + 1, angle.rest);
}

INLINE NUM FAST(tan_)(NUM x) { return FAST(sin_)(x) / FAST(cos_)(x); }

INLINE int IS_HARD(sin_)(NUM x) { return FN(fabs)(x) > QUADRANT_LIMIT; }
INLINE int IS_HARD(cos_)(NUM x) { return IS_HARD(sin_)(x); }
INLINE int IS_HARD(tan_)(NUM x) { return IS_HARD(sin_)(x); }

INLINE NUM FN(sin)(NUM x) { return IS_HARD(sin_)(x) ? sin(x) : FAST(sin_)(x); }
INLINE NUM FN(cos)(NUM x) { return IS_HARD(cos_)(x) ? cos(x) : FAST(cos_)(x); }
INLINE NUM FN(tan)(NUM x) { return IS_HARD(tan_)(x) ? tan(x) : FAST(tan_)(x); }

// octants * pi / 4 + rest, for at most four octants.
INLINE NUM FN(join_angle)(NUM octants, NUM rest) {
    NUM low = MULTIPLY_ADD(octants, BY_PRECISION(0x1.5110b4p-23f, 0x1.1a62633145c07p-55), rest);
    return MULTIPLY_ADD(octants, BY_PRECISION(0x1.921fbp-1f, 0x1.921fb54442d18p-1), low);
}

// arcsin(size) up to 1/2, and above that arccos(size), which is 2 arcsin(sqrt((1 - size) / 2)).
INLINE NUM FN(nearer_arc)(NUM size) {
    int is_small = size <= LITERAL(0.5);
    NUM z = is_small ? size * size : (1 - size) / 2, root = FN(sqrt)(z);
    NUM s = is_small ? size : 2 * root;
    return MULTIPLY_ADD(s * z, SERIES(arcsin_series, z), s);
}

INLINE NUM FN(arcsin)(NUM x) {
    NUM arc = FN(nearer_arc)(FN(fabs)(x)), complement = FN(join_angle)(2, -arc);
    return FN(copysign)(FN(fabs)(x) <= LITERAL(0.5) ? arc : complement, x);
}

INLINE NUM FN(arccos)(NUM x) {
    NUM arc = FN(copysign)(FN(nearer_arc)(FN(fabs)(x)), x);
    int is_small = FN(fabs)(x) <= LITERAL(0.5);
    return FN(join_angle)(is_small ? 2 : x < 0 ? 4 : 0, is_small ? -arc : arc);
}

// Measures the angle from the nearest axis or diagonal, then reflects it into place.
INLINE NUM FN(arctan2)(NUM y, NUM x) {
    NUM width = FN(fabs)(x), height = FN(fabs)(y);
    int is_steep = height > width, is_left = FN(signbit)(x);
    NUM longer = is_steep ? height : width, shorter = is_steep ? width : height;
    int is_diagonal = (shorter > longer / 2) | (shorter == REAL_INFINITY);
    NUM shrink = longer > 1 ? LITERAL(0.5) : 1;  // The sum of the sides must not overflow.
    NUM rise = is_diagonal ? (shorter - longer) * shrink : shorter;
    NUM slope = rise / (is_diagonal ? shorter * shrink + longer * shrink : longer);
    slope = shorter == longer ? 0 : slope;
    NUM octants = is_diagonal ? 1 : is_steep ? 2 : 0;
    NUM rest = FN(negate_if)(is_steep ^ is_left, ODD_SERIES(arctan_series, slope));
    return FN(copysign)(FN(join_angle)(is_left ? 4 - octants : octants, rest), y);
}

INLINE NUM FN(arctan)(NUM x) { return FN(arctan2)(x, 1); }
