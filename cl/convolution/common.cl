// A sliding sum of products: result[i] is the sum over j of signal[first + i + j] * taps[j].
//
// A term outside the signal is left out, and not taken as zero, which an infinite tap would turn
// into NaN. A group takes TILE results and `depth` of the taps. If that is not all of them, it
// writes to its own row of `results`, and the host adds up the rows. Taps are summed CHUNK at a
// time, which keeps the rounding error of a long filter small.
//
// ELEMENT  the code of the dtype, whose cl/math file comes first
// IS_REAL  whether that is float32 or float64
#define MATH_CODE ELEMENT

typedef struct {
    long first_group;
    long signal_offset, length;
    long taps_offset, taps_stride, taps;
    long first, count;
    long tiles, depth;
} Work;

#define FILTER_PARAMETERS                                                          \
    const Work work, __global const NUM *restrict signal, __global const NUM *restrict taps, \
        __global NUM *restrict results

// What a group does: the results from `result` on, and the taps from `begin` to before `end`.
typedef struct {
    long result, row, begin, end;
} Share;

INLINE Share find_share(const Work *work) {
    const long group = work->first_group + get_group_id(0), row = group / work->tiles;
    const long result = (group - row * work->tiles) * TILE, place = work->first + result;
    // The taps beyond these limits meet the signal for none of the tile's results.
    const long begin = max(row * work->depth, 1 - TILE - place);
    const long end = min(min((row + 1) * work->depth, work->taps), work->length - place);
    const Share share = {result, row, begin, end};
    return share;
}

INLINE NUM multiply_add(const NUM x, const NUM y, const NUM sum) {
#if IS_REAL
#pragma OPENCL FP_CONTRACT ON
    return x * y + sum;
#else
    return FN(add)(FN(multiply)(x, y), sum);
#endif
}

#define UNROLLED _Pragma("unroll")
