// On a CPU, a group is one item. It keeps the sums of BATCH neighbouring results in vector
// registers while it goes through a chunk of the taps.
#include "convolution/common.cl"

// LANES results of the type LANE_TYPE. Integers come as unsigned ones, whose overflow is defined.
// Bools and complex numbers are not packed.
#if LANES > 1
typedef JOIN(LANE_TYPE, LANES) Pack;
typedef Pack __attribute__((aligned(sizeof(NUM)))) Unaligned;
#define LOAD(from) (*(__global const Unaligned *)(from))
#define STORE(value, to) (*(__global Unaligned *)(to) = (value))
INLINE Pack packed_add(const Pack x, const Pack y) { return x + y; }
INLINE Pack packed_multiply_add(const Pack x, const NUM y, const Pack sum) {
#pragma OPENCL FP_CONTRACT ON
    return x * y + sum;
}
#else
typedef NUM Pack;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#define packed_add FN(add)
#define packed_multiply_add multiply_add
#endif
#define EACH_PACK UNROLLED for (int e = 0; e < BATCH / LANES; e++)

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sliding_products(FILTER_PARAMETERS) {
    const Share share = find_share(&work);
    const int wanted = min((long)TILE, work.count - share.result);
    __global NUM *const totals = results + share.row * work.count + share.result;
    for (int i = 0; i < wanted; i++) totals[i] = 0;

    for (long tap = share.begin; tap < share.end; tap += CHUNK) {
        const int count = min((long)CHUNK, share.end - tap);
        NUM chunk[CHUNK];
        for (int j = 0; j < count; j++)
            chunk[j] = taps[work.taps_offset + (tap + j) * work.taps_stride];

        for (int i = 0; i < wanted; i += BATCH) {
            const long place = work.first + share.result + tap + i;
            const long origin = work.signal_offset + place;
            if (i + BATCH <= wanted && place >= 0 && place + BATCH + count - 1 <= work.length) {
                Pack sums[BATCH / LANES];
                EACH_PACK sums[e] = 0;
                for (int j = 0; j < count; j++) EACH_PACK {
                    const Pack values = LOAD(signal + origin + j + e * LANES);
                    sums[e] = packed_multiply_add(values, chunk[j], sums[e]);
                }
                EACH_PACK {
                    __global NUM *const total = totals + i + e * LANES;
                    STORE(packed_add(LOAD(total), sums[e]), total);
                }
                continue;
            }
            const int batch = min(BATCH, wanted - i);
            NUM sums[BATCH];
            for (int e = 0; e < batch; e++) sums[e] = 0;
            for (int j = 0; j < count; j++) {
                const long low = max(-place - j, 0L);
                const long high = min(work.length - place - j, (long)batch);
                for (long e = low; e < high; e++)
                    sums[e] = multiply_add(signal[origin + j + e], chunk[j], sums[e]);
            }
            for (int e = 0; e < batch; e++) totals[i + e] = FN(add)(totals[i + e], sums[e]);
        }
    }
}
