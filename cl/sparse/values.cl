// The arithmetic of the products and the solver, for every dtype.
//
//   ENTRY   the type of a matrix's entries, which are converted as they are read
//   VALUE   the type of the vectors. Integers wrap around, so they run as unsigned.
//   PART    the type in which values, or the parts of complex ones, are multiplied
//   IS_BOOL, IS_COMPLEX, HAS_COMPLEX_ENTRIES
#pragma once
#include "math/types.cl"

#define UNROLL _Pragma("unroll")

typedef ENTRY entry_t;
typedef VALUE value_t;

#define ZERO ((value_t)(0))

INLINE value_t plus(value_t a, value_t b) {
#if IS_BOOL
    return a | b;
#else
    return a + b;
#endif
}

INLINE value_t times(entry_t a, value_t b) {
#if HAS_COMPLEX_ENTRIES
    return (value_t)((PART)a.x * b.x - (PART)a.y * b.y, (PART)a.x * b.y + (PART)a.y * b.x);
#else
    return (PART)a * b;
#endif
}

INLINE value_t conjugate_times(value_t a, value_t b) {
#if IS_COMPLEX
    return (value_t)(a.x * b.x + a.y * b.y, a.x * b.y - a.y * b.x);
#else
    return (PART)a * b;
#endif
}

#define FOLD (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

// Every item gets the sum of all items' terms. `shared` has room for one from each.
INLINE value_t group_total(value_t term, __local value_t *shared) {
    const int item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[item] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < FOLD) {
        UNROLL for (int i = FOLD; i < GROUP_SIZE; i += FOLD) term = plus(term, shared[item + i]);
        shared[item] = term;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value_t total = ZERO;
    UNROLL for (int i = 0; i < FOLD; i++) total = plus(total, shared[i]);
    return total;
}
