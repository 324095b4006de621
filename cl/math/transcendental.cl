// Template for float32 and float64: exponentials, logarithms, powers and trigonometry.

// A call to a built-in keeps a CPU's loop from vectorising, so CPUs have inline forms without
// branches. Some of those for float32 work in double.
#if CPU_KERNELS && HAS_FLOAT64
#include "math/cpu/series.cl"
#include "math/cpu/quadrants.cl"
#include "math/cpu/exponential.cl"
#include "math/cpu/logarithm.cl"
#include "math/cpu/power.cl"
#include "math/cpu/trigonometric.cl"
#include "math/cpu/hyperbolic.cl"
#else
#include "math/built_in.cl"
#endif

// The special cases are C's. positive_power counts only where both its arguments are finite.
INLINE NUM FN(power)(NUM x, NUM y) {
    NUM size = FN(fabs)(x), result = FN(positive_power)(size, y);
    int is_limit = (size == 0) | (size == REAL_INFINITY) | FN(isinf)(y);
    int is_whole = FN(trunc)(y) == y, is_odd = is_whole & (2 * FN(trunc)(y / 2) != y);
    result = is_limit ? ((size > 1) == (y > 0) ? REAL_INFINITY : 0) : result;
    result = size == 1 ? 1 : result;
    result = is_odd ? FN(copysign)(result, x) : result;
    int is_undefined = ((x < 0) & FN(isfinite)(x) & !is_whole) | (x != x) | (y != y);
    return (x == 1) | (y == 0) ? 1 : is_undefined ? REAL_NAN : result;
}

INLINE NUM FN(float_power)(NUM x, NUM y) { return FN(power)(x, y); }

INLINE NUM FN(logaddexp)(NUM x, NUM y) {
    NUM rest = FN(log1p)(FN(exp)(-FN(fabs)(x - y)));
    return x == y ? x + REAL_LN2 : FN(maximum)(x, y) + rest;
}

INLINE NUM FN(logaddexp2)(NUM x, NUM y) {
    NUM rest = FN(log1p)(FN(exp2)(-FN(fabs)(x - y))) * REAL_LOG2_E;
    return x == y ? x + 1 : FN(maximum)(x, y) + rest;
}
