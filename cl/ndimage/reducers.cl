// What a filter makes of the values in its window. The window is data: a table with the offset of
// each tap, and after those three numbers (see `Taps`) and a weight for each tap.
//
// REDUCER      one of the four below
// IMAGE        the code of the image's dtype
// WORKING      that of the weights, to which the image is converted
// RESULT       that of the result, and RESULT_IS_BOOL
// VALUE        the type that is reduced: that of WORKING, or for SELECTION an unsigned key
// KEY_BITS     how many bits of a key are used
// KIND         'f', 'i' or 'u', for WORKING
// MAY_CONTRACT multiply-adds may be fused. Otherwise sums are SciPy's to the bit.
// LANES        neighbouring results in a `Pack`: 1, or a CPU's vector
// PACKS        how many of those an item works on at once
//
// The including file defines `offset_t`, `Values` (a pointer) and `LOAD_PACK(pointer)`.
#include "math/casts.cl"
#include "ndimage/boundary.cl"

#define WEIGHTED_SUM 0
#define EXTREME 1         // The minimum or the maximum.
#define RAISED_EXTREME 2  // The same, of each value plus its weight.
#define SELECTION 3       // The value of a given rank.

#define EACH_PACK UNROLLED for (int e = 0; e < PACKS; e++)
#define READ(e, offset) LOAD_PACK(values + places[e] + (offset))
#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((b) > (a) ? (b) : (a))

typedef JOIN(WORKING, _t) Weight;
typedef JOIN(RESULT, _stored) Result;

typedef struct {
    int count;
    int option;  // How many taps at the end are in pairs; whether it is the maximum; or the rank.
} Taps;

#define WEIGHTS_IN(table, taps) ((__global const Weight *)(table + (taps.count + 1) / 2 * 2) + 3)
#define FILL(weights) weights[-3]
#define SIGN(weights) weights[-2]  // With which the second of a pair is added to the first.
#define DIVISOR(weights) weights[-1]

#if REDUCER == SELECTION
// Keys have the order of their values, with NaN at the ends.
#define TOP_BIT ((VALUE)1 << (KEY_BITS - 1))
#if KIND == 'f'
INLINE VALUE to_value(const Weight x) {
    const VALUE bits = JOIN(as_, VALUE)(x);
    return bits & TOP_BIT ? ~bits : bits | TOP_BIT;
}
INLINE Weight from_value(const VALUE key) {
    const VALUE bits = key & TOP_BIT ? key ^ TOP_BIT : ~key;
#if KEY_BITS == 32
    return as_float(bits);
#else
    return as_double(bits);
#endif
}
#else
INLINE VALUE to_value(const Weight x) { return (VALUE)x + (KIND == 'i' ? TOP_BIT : 0); }
INLINE Weight from_value(const VALUE key) { return (Weight)(key - (KIND == 'i' ? TOP_BIT : 0)); }
#endif
#else
INLINE VALUE to_value(const Weight x) { return x; }
INLINE Weight from_value(const VALUE x) { return x; }
#endif

// SciPy converts as C does, and its bool is a byte.
INLINE Result to_result(const VALUE value) {
    const Weight x = from_value(value);
    return JOIN(store_, RESULT)(RESULT_IS_BOOL ? cast_u8(x) != 0 : JOIN(cast_, RESULT)(x));
}

// The window of the e-th pack starts at `values[places[e]]`.
#define WINDOW_PARAMETERS                                                                 \
    const Values values, const offset_t *places, __global const offset_t *restrict table, \
        const Taps taps

#if REDUCER == WEIGHTED_SUM

INLINE Pack multiply_add(const Pack x, const Weight y, const Pack sum) {
#if MAY_CONTRACT
#pragma OPENCL FP_CONTRACT ON
#endif
    return x * y + sum;
}

INLINE void reduce_windows(Pack *results, WINDOW_PARAMETERS) {
    __global const Weight *const weights = WEIGHTS_IN(table, taps);
    const Weight sign = SIGN(weights), divisor = DIVISOR(weights);
    const int singles = taps.count - taps.option;
    EACH_PACK results[e] = 0;
    for (int t = 0; t < singles; t++) {
        const offset_t offset = table[t];
        const Weight weight = weights[t];
        EACH_PACK results[e] = multiply_add(READ(e, offset), weight, results[e]);
    }
    for (int t = singles; t < taps.count; t += 2) {
        const offset_t one = table[t], other = table[t + 1];
        const Weight weight = weights[t];
        EACH_PACK {
            const Pack pair = multiply_add(READ(e, other), sign, READ(e, one));
            results[e] = multiply_add(pair, weight, results[e]);
        }
    }
    if (divisor != 1) EACH_PACK results[e] /= divisor;
}

#elif REDUCER == EXTREME

#define KEEP(BETTER)                                \
    for (int t = 1; t < taps.count; t++) {          \
        const offset_t offset = table[t];           \
        EACH_PACK {                                 \
            const Pack value = READ(e, offset);     \
            results[e] = BETTER(results[e], value); \
        }                                           \
    }

INLINE void reduce_windows(Pack *results, WINDOW_PARAMETERS) {
    EACH_PACK results[e] = READ(e, table[0]);
    if (taps.option) KEEP(GREATER) else KEEP(LESSER)
}

#elif REDUCER == RAISED_EXTREME

// LANES is 1. As in SciPy, every sum but the first wraps around in the image's dtype.
INLINE void reduce_windows(Pack *results, WINDOW_PARAMETERS) {
    __global const Weight *const weights = WEIGHTS_IN(table, taps);
    EACH_PACK results[e] = READ(e, table[0]) + weights[0];
    for (int t = 1; t < taps.count; t++) EACH_PACK {
        const Pack sum = READ(e, table[t]) + weights[t], value = JOIN(cast_, IMAGE)(sum);
        results[e] = taps.option ? GREATER(results[e], value) : LESSER(results[e], value);
    }
}

#else

#define ORDER(a, b)                    \
    {                                  \
        const Pack low = LESSER(a, b); \
        b = GREATER(a, b), a = low;    \
    }

// The wanted rank is the median of N values, once the taps are followed by enough of the lowest
// key and of the highest.
#define PADDING(t, N) (Pack)((t) - taps.count < N / 2 - taps.option ? 0 : ~(VALUE)0)
#define PADDED(t, N) ((t) < taps.count ? READ(0, table[t]) : PADDING(t, N))

// Forgetful selection. Of more than half of the values, neither the least nor the greatest is the
// median, so both can make room for the next value. It all unrolls, and stays in registers.
#define DEFINE_MEDIAN(N)                                                                \
    INLINE Pack median_of_##N(WINDOW_PARAMETERS) {                                      \
        Pack kept[N / 2 + 2];                                                           \
        UNROLLED for (int t = 0; t < N / 2 + 1; t++) kept[t + 1] = PADDED(t, N);        \
        UNROLLED for (int last = N / 2 + 1; last >= 2; last--) {                        \
            kept[0] = PADDED(N + 1 - last, N);                                          \
            UNROLLED for (int i = 0; i < N / 2; i++)                                    \
                if (2 * i < last) ORDER(kept[i], kept[last - i])                        \
            UNROLLED for (int i = 1; i < N / 2; i++)                                    \
                if (2 * i <= last) ORDER(kept[0], kept[i])                              \
            UNROLLED for (int i = 1; i < N / 2; i++)                                    \
                if (2 * i <= last) ORDER(kept[last - i], kept[last])                    \
        }                                                                               \
        return kept[1];                                                                 \
    }
DEFINE_MEDIAN(9)
DEFINE_MEDIAN(27)

// Bit by bit, the greatest key that has no more than `rank` values below it.
INLINE Pack bisect(WINDOW_PARAMETERS) {
    Pack key = 0;
    for (VALUE bit = TOP_BIT; bit; bit >>= 1) {
        const Pack trial = key | bit;
        Pack below = 0;
        // Counting in twos, since Oclgrind miscounts a vector of comparisons in ones.
        for (int t = 0; t < taps.count; t++)
            below += READ(0, table[t]) < trial ? (Pack)2 : (Pack)0;
        key = below <= 2 * (VALUE)taps.option ? trial : key;
    }
    return key;
}

// PACKS is 1.
INLINE void reduce_windows(Pack *results, WINDOW_PARAMETERS) {
    const int above = taps.count - 1 - taps.option, side = GREATER(taps.option, above);
    if (side <= 9 / 2) results[0] = median_of_9(values, places, table, taps);
    else if (side <= 27 / 2) results[0] = median_of_27(values, places, table, taps);
    else results[0] = bisect(values, places, table, taps);
}

#endif
