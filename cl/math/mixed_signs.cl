// Comparisons of int64 with uint64, which no dtype holds both of.
#pragma once
#include "math/types.cl"

// A negative int64 stands to every uint64 as -1 stands to 0.
#define DEFINE_MIXED_COMPARISON(name, relation)                \
    INLINE b8_t name##_i64_u64(long x, ulong y) {              \
        return x < 0 ? -1 relation 0 : (ulong)x relation y;    \
    }                                                          \
    INLINE b8_t name##_u64_i64(ulong x, long y) {              \
        return y < 0 ? 0 relation -1 : x relation (ulong)y;    \
    }

DEFINE_MIXED_COMPARISON(equal, ==)
DEFINE_MIXED_COMPARISON(not_equal, !=)
DEFINE_MIXED_COMPARISON(less, <)
DEFINE_MIXED_COMPARISON(less_equal, <=)
DEFINE_MIXED_COMPARISON(greater, >)
DEFINE_MIXED_COMPARISON(greater_equal, >=)
