// Template for bool and the integers: what follows from being a whole number.
#include "math/comparison.cl"

INLINE b8_t FN(isinf)(NUM x) { return 0; }
INLINE b8_t FN(isfinite)(NUM x) { return 1; }

INLINE NUM FN(floor)(NUM x) { return x; }
INLINE NUM FN(ceil)(NUM x) { return x; }
INLINE NUM FN(trunc)(NUM x) { return x; }

INLINE NUM FN(bitwise_and)(NUM x, NUM y) { return x & y; }
INLINE NUM FN(bitwise_or)(NUM x, NUM y) { return x | y; }
INLINE NUM FN(bitwise_xor)(NUM x, NUM y) { return x ^ y; }
