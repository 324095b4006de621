// Template for complex64 and complex128: parts, ordering, arithmetic and the square root.

INLINE NUM FN(make)(REAL re, REAL im) { return (NUM)(re, im); }
INLINE REAL FN(real)(NUM z) { return z.x; }
INLINE REAL FN(imag)(NUM z) { return z.y; }

INLINE b8_t FN(is_true)(NUM z) { return (z.x != 0) | (z.y != 0); }
INLINE b8_t FN(isnan)(NUM z) { return (z.x != z.x) | (z.y != z.y); }
INLINE b8_t FN(isinf)(NUM z) { return REAL_FN(isinf)(z.x) | REAL_FN(isinf)(z.y); }
INLINE b8_t FN(isfinite)(NUM z) { return REAL_FN(isfinite)(z.x) & REAL_FN(isfinite)(z.y); }

// The order is by real part, then by imaginary part. A NaN in either part is unordered.
INLINE b8_t FN(equal)(NUM z, NUM w) { return (z.x == w.x) & (z.y == w.y); }
INLINE b8_t FN(not_equal)(NUM z, NUM w) { return !FN(equal)(z, w); }

INLINE b8_t FN(less)(NUM z, NUM w) {
    return z.x == w.x ? z.y < w.y : (z.x < w.x) & (z.y == z.y) & (w.y == w.y);
}

INLINE b8_t FN(less_equal)(NUM z, NUM w) { return FN(less)(z, w) | FN(equal)(z, w); }
INLINE b8_t FN(greater)(NUM z, NUM w) { return FN(less)(w, z); }
INLINE b8_t FN(greater_equal)(NUM z, NUM w) { return FN(less_equal)(w, z); }

INLINE NUM FN(maximum)(NUM z, NUM w) { return FN(isnan)(z) | FN(less_equal)(w, z) ? z : w; }
INLINE NUM FN(minimum)(NUM z, NUM w) { return FN(isnan)(z) | FN(less_equal)(z, w) ? z : w; }
INLINE NUM FN(fmax)(NUM z, NUM w) { return FN(isnan)(w) | FN(less_equal)(w, z) ? z : w; }
INLINE NUM FN(fmin)(NUM z, NUM w) { return FN(isnan)(w) | FN(less_equal)(z, w) ? z : w; }

#include "math/logic.cl"

INLINE NUM FN(add)(NUM z, NUM w) { return z + w; }
INLINE NUM FN(subtract)(NUM z, NUM w) { return z - w; }
INLINE NUM FN(conjugate)(NUM z) { return (NUM)(z.x, REAL_FN(negative)(z.y)); }
INLINE NUM FN(negative)(NUM z) { return (NUM)(REAL_FN(negative)(z.x), REAL_FN(negative)(z.y)); }
INLINE NUM FN(rint)(NUM z) { return (NUM)(REAL_FN(rint)(z.x), REAL_FN(rint)(z.y)); }
INLINE REAL FN(absolute)(NUM z) { return REAL_FN(hypot)(z.x, z.y); }

INLINE NUM FN(multiply)(NUM z, NUM w) {
    return (NUM)(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x);
}

INLINE NUM FN(square)(NUM z) { return FN(multiply)(z, z); }

// Smith's method, as in NumPy: dividing through by the larger part of w avoids squaring it.
INLINE NUM FN(divide)(NUM z, NUM w) {
    int is_wide = REAL_FN(fabs)(w.x) >= REAL_FN(fabs)(w.y);
    REAL larger = is_wide ? w.x : w.y, smaller = is_wide ? w.y : w.x;
    REAL ratio = larger == 0 ? 0 : smaller / larger;
    REAL scale = 1 / (larger + smaller * ratio);
    REAL re = is_wide ? z.x + z.y * ratio : z.x * ratio + z.y;
    REAL im = is_wide ? z.y - z.x * ratio : z.y * ratio - z.x;
    return FN(is_true)(w) ? (NUM)(re, im) * scale : z * REAL_INFINITY;
}

INLINE NUM FN(reciprocal)(NUM z) {
    int is_wide = REAL_FN(fabs)(z.x) >= REAL_FN(fabs)(z.y);
    REAL larger = is_wide ? z.x : z.y, smaller = is_wide ? z.y : z.x;
    REAL ratio = smaller / larger, divisor = larger + smaller * ratio;
    return FN(conjugate)((NUM)((is_wide ? 1 : ratio) / divisor, (is_wide ? ratio : 1) / divisor));
}

INLINE NUM FN(sign)(NUM z) {
    REAL length = FN(absolute)(z);
    if (length == 0) return (NUM)(0, 0);
    if (length != REAL_INFINITY) return (NUM)(z.x / length, z.y / length);
    if (!REAL_FN(isinf)(z.x)) return (NUM)(0, REAL_FN(copysign)(1, z.y));
    return REAL_FN(isinf)(z.y) ? (NUM)(REAL_NAN, REAL_NAN) : (NUM)(REAL_FN(copysign)(1, z.x), 0);
}

// The larger part of the root comes without cancellation, and the smaller from 2 re im = z.y.
INLINE NUM FN(sqrt)(NUM z) {
    if (REAL_FN(isinf)(z.y)) return (NUM)(REAL_INFINITY, z.y);
    REAL size = REAL_FN(fabs)(z.x) + REAL_FN(fabs)(z.y);
    int is_large = size > LITERAL(0x1p100), is_small = size < LITERAL(0x1p-100);
    NUM scaled = z * (is_large ? LITERAL(0x1p-2) : is_small ? LITERAL(0x1p60) : 1);
    REAL larger = REAL_FN(sqrt)((REAL_FN(fabs)(scaled.x) + FN(absolute)(scaled)) * LITERAL(0.5));
    larger *= is_large ? 2 : is_small ? LITERAL(0x1p-30) : 1;
    REAL smaller = larger == 0 ? 0 : REAL_FN(fabs)(z.y) / (2 * larger);
    return (NUM)(z.x < 0 ? smaller : larger, REAL_FN(copysign)(z.x < 0 ? larger : smaller, z.y));
}
