// Template for bool, the integers and the reals: comparisons and extremes.

INLINE b8_t FN(is_true)(NUM x) { return x != 0; }
INLINE b8_t FN(isnan)(NUM x) { return x != x; }

INLINE b8_t FN(equal)(NUM x, NUM y) { return x == y; }
INLINE b8_t FN(not_equal)(NUM x, NUM y) { return x != y; }
INLINE b8_t FN(less)(NUM x, NUM y) { return x < y; }
INLINE b8_t FN(less_equal)(NUM x, NUM y) { return x <= y; }
INLINE b8_t FN(greater)(NUM x, NUM y) { return x > y; }
INLINE b8_t FN(greater_equal)(NUM x, NUM y) { return x >= y; }

// maximum and minimum pass a NaN on; fmax and fmin pass over it.
INLINE NUM FN(maximum)(NUM x, NUM y) { return (x > y) | (x != x) ? x : y; }
INLINE NUM FN(minimum)(NUM x, NUM y) { return (x < y) | (x != x) ? x : y; }
INLINE NUM FN(fmax)(NUM x, NUM y) { return (x > y) | (y != y) ? x : y; }
INLINE NUM FN(fmin)(NUM x, NUM y) { return (x < y) | (y != y) ? x : y; }

INLINE NUM FN(conjugate)(NUM x) { return x; }

#include "math/logic.cl"
