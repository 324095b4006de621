// A value_t holds a complex number from each of WIDTH lines.
#pragma once
#include "fft/roots.cl"

#if WIDTH == 1
typedef complex_t value_t;
#define SWAPPED s10
#define SIGNS (value_t)(-1, 1)
#elif WIDTH == 2
typedef JOIN(REAL, 4) value_t;
#define SWAPPED s1032
#define SIGNS (value_t)(-1, 1, -1, 1)
#else
typedef JOIN(REAL, 8) value_t;
#define SWAPPED s10325476
#define SIGNS (value_t)(-1, 1, -1, 1, -1, 1, -1, 1)
#endif

INLINE value_t conjugates(value_t v) { return v * -SIGNS; }

INLINE value_t times_i(value_t v) { return v.SWAPPED * SIGNS; }

INLINE value_t turned(value_t v, real_t cosine, real_t sine) {
    return v * cosine + v.SWAPPED * (SIGNS * sine);
}
