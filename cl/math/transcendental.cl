// Template for float32 and float64: exponentials, logarithms, powers and trigonometry.

INLINE NUM FN(exp)(NUM x) { return exp(x); }
INLINE NUM FN(exp2)(NUM x) { return exp2(x); }
INLINE NUM FN(expm1)(NUM x) { return expm1(x); }
INLINE NUM FN(log)(NUM x) { return log(x); }
INLINE NUM FN(log1p)(NUM x) { return log1p(x); }
INLINE NUM FN(log2)(NUM x) { return log2(x); }
INLINE NUM FN(log10)(NUM x) { return log10(x); }
INLINE NUM FN(cbrt)(NUM x) { return cbrt(x); }
INLINE NUM FN(sin)(NUM x) { return sin(x); }
INLINE NUM FN(cos)(NUM x) { return cos(x); }
INLINE NUM FN(tan)(NUM x) { return tan(x); }
INLINE NUM FN(sinh)(NUM x) { return sinh(x); }
INLINE NUM FN(cosh)(NUM x) { return cosh(x); }
INLINE NUM FN(tanh)(NUM x) { return tanh(x); }
INLINE NUM FN(arcsin)(NUM x) { return asin(x); }
INLINE NUM FN(arccos)(NUM x) { return acos(x); }
INLINE NUM FN(arctan)(NUM x) { return atan(x); }
INLINE NUM FN(arcsinh)(NUM x) { return asinh(x); }
INLINE NUM FN(arccosh)(NUM x) { return acosh(x); }
INLINE NUM FN(arctanh)(NUM x) { return atanh(x); }
INLINE NUM JOIN(FN(sin), _fast)(NUM x) { return sin(x); }
INLINE int JOIN(FN(sin), _is_hard)(NUM x) { return 0; }
INLINE NUM JOIN(FN(cos), _fast)(NUM x) { return cos(x); }
INLINE int JOIN(FN(cos), _is_hard)(NUM x) { return 0; }
INLINE NUM JOIN(FN(tan), _fast)(NUM x) { return tan(x); }
INLINE int JOIN(FN(tan), _is_hard)(NUM x) { return 0; }
INLINE NUM FN(arctan2)(NUM y, NUM x) { return atan2(y, x); }
INLINE NUM FN(power)(NUM x, NUM y) { return pow(x, y); }

INLINE NUM FN(logaddexp)(NUM x, NUM y) {
    NUM rest = FN(log1p)(FN(exp)(-FN(fabs)(x - y)));
    return x == y ? x + REAL_LN2 : FN(maximum)(x, y) + rest;
}

INLINE NUM FN(logaddexp2)(NUM x, NUM y) {
    NUM rest = FN(log1p)(FN(exp2)(-FN(fabs)(x - y))) * REAL_LOG2_E;
    return x == y ? x + 1 : FN(maximum)(x, y) + rest;
}
