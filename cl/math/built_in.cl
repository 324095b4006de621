// Template: the transcendental functions as OpenCL's built-ins, which suit a GPU.

INLINE NUM FN(cbrt)(NUM x) { return cbrt(x); }
INLINE NUM FN(exp)(NUM x) { return exp(x); }
INLINE NUM FN(exp2)(NUM x) { return exp2(x); }
INLINE NUM FN(expm1)(NUM x) { return expm1(x); }
INLINE NUM FN(log)(NUM x) { return log(x); }
INLINE NUM FN(log1p)(NUM x) { return log1p(x); }
INLINE NUM FN(log2)(NUM x) { return log2(x); }
INLINE NUM FN(log10)(NUM x) { return log10(x); }
INLINE NUM FN(sin)(NUM x) { return sin(x); }
INLINE NUM FN(cos)(NUM x) { return cos(x); }
INLINE NUM FN(tan)(NUM x) { return tan(x); }
INLINE NUM FN(arcsin)(NUM x) { return asin(x); }
INLINE NUM FN(arccos)(NUM x) { return acos(x); }
INLINE NUM FN(arctan)(NUM x) { return atan(x); }
INLINE NUM FN(sinh)(NUM x) { return sinh(x); }
INLINE NUM FN(cosh)(NUM x) { return cosh(x); }
INLINE NUM FN(tanh)(NUM x) { return tanh(x); }
INLINE NUM FN(arcsinh)(NUM x) { return asinh(x); }
INLINE NUM FN(arccosh)(NUM x) { return acosh(x); }
INLINE NUM FN(arctanh)(NUM x) { return atanh(x); }
INLINE NUM FN(arctan2)(NUM y, NUM x) { return atan2(y, x); }
INLINE NUM FN(positive_power)(NUM x, NUM y) { return pow(x, y); }

// One speed serves every angle; see cpu/trigonometric.cl.
INLINE NUM FAST(sin_)(NUM x) { return sin(x); }
INLINE NUM FAST(cos_)(NUM x) { return cos(x); }
INLINE NUM FAST(tan_)(NUM x) { return tan(x); }
INLINE int IS_HARD(sin_)(NUM x) { return 0; }
INLINE int IS_HARD(cos_)(NUM x) { return 0; }
INLINE int IS_HARD(tan_)(NUM x) { return 0; }
