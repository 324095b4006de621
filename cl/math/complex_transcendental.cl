// Template for complex64 and complex128: exponentials, logarithms, powers and trigonometry.
// Infinities, NaNs and the sides of branch cuts follow Annex G of the C standard, as NumPy's do.

INLINE NUM FN(times_i)(NUM z) { return (NUM)(REAL_FN(negative)(z.y), z.x); }
INLINE NUM FN(over_i)(NUM z) { return (NUM)(z.y, REAL_FN(negative)(z.x)); }

// (cos y, sin y).
OUTLINE NUM FN(turn)(REAL y) { return (NUM)(REAL_FN(cos)(y), REAL_FN(sin)(y)); }

// x y, where a zero wins over an infinity or a NaN.
INLINE REAL FN(times_part)(REAL x, REAL y) {
    REAL zero = FROM_BITS((TO_BITS(x) ^ TO_BITS(y)) & SIGN_MASK);
    return (x == 0) | (y == 0) ? zero : x * y;
}

INLINE NUM FN(times_parts)(REAL x, REAL y, NUM z) {
    return (NUM)(FN(times_part)(x, z.x), FN(times_part)(y, z.y));
}

// factor e^x z for |z| = 1. A part of it can be finite although e^x is not.
OUTLINE NUM FN(times_exp)(REAL factor, REAL x, NUM z) {
    const REAL step = BY_PRECISION(88, 709);
    const REAL exp_step = BY_PRECISION(0x1.f1056ep126f, 0x1.d422d2be5dc9bp1022);
    for (int i = 0; i < 2 && x > step; i++) {
        z *= factor * exp_step;
        x -= step;
        factor = 1;
    }
    REAL rest = factor * REAL_FN(exp)(x);
    return FN(times_parts)(rest, rest, z);
}

OUTLINE NUM FN(exp)(NUM z) {
    if (REAL_FN(isfinite)(z.y)) return FN(times_exp)(1, z.x, FN(turn)(z.y));
    if (z.x == -REAL_INFINITY) return (NUM)(0, REAL_FN(copysign)(0, z.y));
    return (NUM)(z.x == REAL_INFINITY ? z.x : REAL_NAN, REAL_NAN);
}

INLINE NUM FN(exp2)(NUM z) { return FN(exp)(z * REAL_LN2); }

OUTLINE NUM FN(expm1)(NUM z) {
    // The Array API standard gives these the parts and signs of exp(z) - 1.
    if (!FN(isfinite)(z) || (z.x == 0 && z.y == 0)) return FN(exp)(z) - (NUM)(1, 0);
    NUM turn = FN(turn)(z.y);
    REAL versine = 2 * REAL_FN(square)(FN(turn)(z.y / 2).y);
    return (NUM)(REAL_FN(expm1)(z.x) * turn.x - versine, REAL_FN(exp)(z.x) * turn.y);
}

// log |z|. Scaling keeps |z| finite and normal; near 1, log1p keeps the digits that |z| would lose.
OUTLINE REAL FN(log_absolute)(NUM z) {
    REAL larger = REAL_FN(maximum)(REAL_FN(fabs)(z.x), REAL_FN(fabs)(z.y));
    REAL smaller = REAL_FN(minimum)(REAL_FN(fabs)(z.x), REAL_FN(fabs)(z.y));
    if (larger > LITERAL(0.5) && larger < 2) {
        return REAL_FN(log1p)((larger - 1) * (larger + 1) + smaller * smaller) / 2;
    }
    int is_large = larger > LITERAL(0x1p100), is_small = larger < LITERAL(0x1p-100);
    NUM scaled = z * (is_large ? LITERAL(0.5) : is_small ? LITERAL(0x1p64) : 1);
    return REAL_FN(log)(FN(absolute)(scaled)) + (is_large ? 1 : is_small ? -64 : 0) * REAL_LN2;
}

OUTLINE REAL FN(angle)(REAL x, REAL y) { return REAL_FN(arctan2)(y, x); }

INLINE NUM FN(log)(NUM z) { return (NUM)(FN(log_absolute)(z), FN(angle)(z.x, z.y)); }
INLINE NUM FN(log2)(NUM z) { return FN(log)(z) * REAL_LOG2_E; }
INLINE NUM FN(log10)(NUM z) { return FN(log)(z) * REAL_LOG10_E; }

// NumPy takes the logarithm of |1 + z|, which loses a small z. This keeps it.
OUTLINE NUM FN(log1p)(NUM z) {
    NUM result = FN(log)((NUM)(1 + z.x, z.y));
    if (REAL_FN(fabs)(z.x) < LITERAL(0.5) && REAL_FN(fabs)(z.y) < LITERAL(0.5)) {
        result.x = REAL_FN(log1p)(z.x * (2 + z.x) + z.y * z.y) / 2;
    }
    return result;
}

// By repeated squaring, in NumPy's order, so that small whole powers of whole numbers are exact.
OUTLINE NUM FN(whole_power)(NUM z, int exponent) {
    if (exponent == 1) return z;
    if (exponent == 2) return FN(square)(z);
    if (exponent == 3) return FN(multiply)(z, FN(square)(z));
    NUM result = (NUM)(1, 0);
    for (int rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1) result = FN(multiply)(result, z);
        z = FN(square)(z);
    }
    return exponent < 0 ? FN(divide)((NUM)(1, 0), result) : result;
}

// A part as C's complex product sees it when it looks for an infinity behind two NaNs.
INLINE REAL FN(direction)(REAL part, int of_infinity) {
    int is_dropped = of_infinity || part != part;
    return REAL_FN(copysign)(REAL_FN(isinf)(part) ? 1 : is_dropped ? 0 : part, part);
}

// C's product, which unlike NumPy's is infinite whenever a factor is.
OUTLINE NUM FN(multiply_limits)(NUM z, NUM w) {
    NUM product = FN(multiply)(z, w);
    if (product.x == product.x || product.y == product.y) return product;
    if (!FN(isinf)(z) && !FN(isinf)(w)) return product;
    NUM u = (NUM)(FN(direction)(z.x, FN(isinf)(z)), FN(direction)(z.y, FN(isinf)(z)));
    NUM v = (NUM)(FN(direction)(w.x, FN(isinf)(w)), FN(direction)(w.y, FN(isinf)(w)));
    return FN(multiply)(u, v) * REAL_INFINITY;
}

OUTLINE NUM FN(power)(NUM z, NUM w) {
    if (!FN(is_true)(w)) return (NUM)(1, 0);
    if (!FN(is_true)(z)) return w.x > 0 ? (NUM)(0, 0) : (NUM)(REAL_NAN, REAL_NAN);
    if (w.y == 0 && REAL_FN(fabs)(w.x) < 100 && REAL_FN(trunc)(w.x) == w.x) {
        return FN(whole_power)(z, (int)w.x);
    }
    return FN(exp)(FN(multiply_limits)(w, FN(log)(z)));
}

// Beyond this, e^-x is lost beside e^x.
#define ONE_SIDED 20

// cosh z, or sinh z: (cosh x cos y, sinh x sin y), or the same with cosh and sinh exchanged.
OUTLINE NUM FN(hyperbolic)(NUM z, int is_sinh) {
    if (REAL_FN(isinf)(z.x) && !REAL_FN(isfinite)(z.y)) return (NUM)(REAL_INFINITY, REAL_NAN);
    NUM turn = FN(turn)(z.y);
    REAL even = 1, odd = REAL_FN(copysign)(1, z.x);
    if (REAL_FN(fabs)(z.x) > ONE_SIDED) {
        turn = FN(times_exp)(LITERAL(0.5), REAL_FN(fabs)(z.x), turn);
    } else {
        even = REAL_FN(cosh)(z.x);
        odd = REAL_FN(sinh)(z.x);
    }
    return FN(times_parts)(is_sinh ? odd : even, is_sinh ? even : odd, turn);
}

INLINE NUM FN(sinh)(NUM z) { return FN(hyperbolic)(z, 1); }
INLINE NUM FN(cosh)(NUM z) { return FN(hyperbolic)(z, 0); }

// (sinh x cosh x, sin y cos y) / (sinh^2 x + cos^2 y), whose divisor cannot cancel.
OUTLINE NUM FN(tanh)(NUM z) {
    REAL one = REAL_FN(copysign)(1, z.x);
    if (REAL_FN(isinf)(z.x)) return (NUM)(one, REAL_FN(copysign)(0, z.y));
    if (!REAL_FN(isfinite)(z.y)) return (NUM)(z.x == 0 ? z.x : REAL_NAN, REAL_NAN);
    NUM turn = FN(turn)(z.y);
    if (REAL_FN(fabs)(z.x) > ONE_SIDED) {
        REAL decay = 2 * REAL_FN(exp)(-REAL_FN(fabs)(z.x));
        return (NUM)(one, turn.x * turn.y * decay * decay);
    }
    REAL odd = REAL_FN(sinh)(z.x), divisor = odd * odd + turn.x * turn.x;
    REAL re = odd * REAL_FN(sqrt)(1 + odd * odd) / divisor;
    return (NUM)(re, z.y == 0 ? z.y : turn.x * turn.y / divisor);
}

INLINE NUM FN(sin)(NUM z) {
    NUM sine = FN(over_i)(FN(sinh)(FN(times_i)(z)));
    return (NUM)(sine.x, sine.x != sine.x ? REAL_FN(fabs)(sine.y) : sine.y);
}

INLINE NUM FN(cos)(NUM z) { return FN(cosh)(FN(times_i)(z)); }
INLINE NUM FN(tan)(NUM z) { return FN(over_i)(FN(tanh)(FN(times_i)(z))); }

// Whether 1 is lost beside z.
INLINE int FN(is_far)(NUM z) {
    return (REAL_FN(fabs)(z.x) > 1 / REAL_EPSILON) | (REAL_FN(fabs)(z.y) > 1 / REAL_EPSILON);
}

// The cosine and sine of the real part of arcsin z, times a common factor, and its imaginary part.
typedef struct {
    REAL cosine, sine, height;
} FN(Arc);

// Kahan's formulas. The roots of 1 - z and 1 + z put the cuts in place, and nothing cancels.
OUTLINE FN(Arc) FN(arc)(NUM z) {
    FN(Arc) arc;
    arc.sine = z.x;
    if (FN(is_far)(z)) {
        arc.cosine = REAL_FN(fabs)(z.y);
        arc.height = FN(log_absolute)(z) + REAL_LN2;
    } else {
        NUM below = FN(sqrt)((NUM)(1 - z.x, -z.y)), above = FN(sqrt)((NUM)(1 + z.x, z.y));
        arc.cosine = z.x == 0 ? 1 : below.x * above.x - below.y * above.y;
        arc.height = REAL_FN(arcsinh)(below.x * above.y - below.y * above.x);
    }
    arc.height = REAL_FN(copysign)(arc.height, z.y);
    return arc;
}

INLINE NUM FN(arcsin)(NUM z) {
    FN(Arc) arc = FN(arc)(z);
    return (NUM)(FN(angle)(arc.cosine, arc.sine), arc.height);
}

INLINE NUM FN(arccos)(NUM z) {
    FN(Arc) arc = FN(arc)(z);
    return FN(conjugate)((NUM)(FN(angle)(arc.sine, arc.cosine), arc.height));
}

INLINE NUM FN(arcsinh)(NUM z) { return FN(over_i)(FN(arcsin)(FN(times_i)(z))); }

INLINE NUM FN(arccosh)(NUM z) {
    NUM arc = FN(arccos)(z);
    return (NUM)(REAL_FN(fabs)(arc.y), REAL_FN(copysign)(arc.x, z.y));
}

// log((1 + z) / (1 - z)) / 2, worked out in the first quadrant.
OUTLINE NUM FN(arctanh)(NUM z) {
    REAL x = REAL_FN(fabs)(z.x), y = REAL_FN(fabs)(z.y), re, im;
    if (FN(is_far)(z)) {
        REAL half_length = FN(absolute)(z / 2);
        re = FN(isinf)(z) ? 0 : x / 4 / half_length / half_length;
        im = y != y ? y : x != x && y != REAL_INFINITY ? x : REAL_PI / 2;
    } else {
        if (x == 1 && y < REAL_EPSILON) {  // The square of y could underflow.
            re = (REAL_LN2 - REAL_FN(log)(y)) / 2;
        } else {
            re = x == 0 ? 0 : REAL_FN(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
        }
        im = FN(angle)((1 - x) * (1 + x) - y * y, 2 * y) / 2;
    }
    return (NUM)(REAL_FN(copysign)(re, z.x), REAL_FN(copysign)(im, z.y));
}

INLINE NUM FN(arctan)(NUM z) { return FN(over_i)(FN(arctanh)(FN(times_i)(z))); }

#undef ONE_SIDED

INLINE NUM FN(float_power)(NUM z, NUM w) { return FN(power)(z, w); }
