// On a GPU, a tile of the signal and a chunk of the taps are staged in local memory. An item has
// BATCH neighbouring results, and slides a window of registers along the tile, so that it makes
// BATCH products from each value that it reads. BATCH is odd, which spreads the items over the banks.
#include "convolution/common.cl"

#define EACH_RESULT UNROLLED for (int e = 0; e < BATCH; e++)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sliding_products(FILTER_PARAMETERS) {
    __local NUM tile[TILE + CHUNK], chunk[CHUNK];
    const Share share = find_share(&work);
    const int item = get_local_id(0), own = item * BATCH;
    NUM totals[BATCH];
    EACH_RESULT totals[e] = 0;

    for (long tap = share.begin; tap < share.end; tap += CHUNK) {
        const int count = min((long)CHUNK, share.end - tap), needed = TILE + count - 1;
        // Of the tile, the elements from `low` to before `high` are within the signal.
        const long place = work.first + share.result + tap;
        const int low = max(-place, 0L), high = min(work.length - place, (long)needed);
        const long origin = work.signal_offset + place;
        EACH_RESULT {
            const int i = item + e * GROUP_SIZE;
            tile[i] = i >= low && i < high ? signal[origin + i] : (NUM)0;
        }
        for (int j = item; j < count; j += GROUP_SIZE) {
            const int i = TILE + j;
            tile[i] = i >= low && i < high ? signal[origin + i] : (NUM)0;
            chunk[j] = taps[work.taps_offset + (tap + j) * work.taps_stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        NUM sums[BATCH], window[2 * BATCH];
        EACH_RESULT sums[e] = 0;
        int j = 0;
        if (own >= low && own + BATCH + count - 1 <= high) {
            EACH_RESULT window[e] = tile[own + e];
            for (; j + BATCH <= count; j += BATCH) {
                EACH_RESULT window[BATCH + e] = tile[own + j + BATCH + e];
                UNROLLED for (int t = 0; t < BATCH; t++) {
                    const NUM factor = chunk[j + t];
                    EACH_RESULT sums[e] = multiply_add(window[t + e], factor, sums[e]);
                }
                EACH_RESULT window[e] = window[BATCH + e];
            }
            for (; j < count; j++)
                EACH_RESULT sums[e] = multiply_add(tile[own + j + e], chunk[j], sums[e]);
        } else {
            for (; j < count; j++) EACH_RESULT {
                const int i = own + j + e;
                if (i >= low && i < high) sums[e] = multiply_add(tile[i], chunk[j], sums[e]);
            }
        }
        EACH_RESULT totals[e] = FN(add)(totals[e], sums[e]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // Through local memory, so that neighbouring items store neighbouring results.
    EACH_RESULT tile[own + e] = totals[e];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_RESULT {
        const int i = item + e * GROUP_SIZE;
        if (share.result + i < work.count)
            results[share.row * work.count + share.result + i] = tile[i];
    }
}
