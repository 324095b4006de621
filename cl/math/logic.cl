// Template for every dtype: truth and selection. The includer defines FN(is_true).

INLINE b8_t FN(logical_not)(NUM x) { return !FN(is_true)(x); }
INLINE b8_t FN(logical_and)(NUM x, NUM y) { return FN(is_true)(x) & FN(is_true)(y); }
INLINE b8_t FN(logical_or)(NUM x, NUM y) { return FN(is_true)(x) | FN(is_true)(y); }
INLINE b8_t FN(logical_xor)(NUM x, NUM y) { return FN(is_true)(x) ^ FN(is_true)(y); }

INLINE NUM FN(where)(b8_t condition, NUM x, NUM y) { return condition ? x : y; }
INLINE NUM FN(positive)(NUM x) { return x; }
