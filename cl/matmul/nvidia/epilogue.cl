// Writes a warp's sums to c.
//
// A warp computes WARP_ROWS x WARP_COLUMNS results, in strips of 16 rows. Of each 16 x 8 fragment
// of a strip, a lane holds 4 sums: two adjacent columns in row lane / 4, then the same two
// columns 8 rows down.

#include "matmul/nvidia/plan.cl"

#define STRIPS (WARP_ROWS / 16)
#define FRAGMENTS (WARP_COLUMNS / 8)
#define STRIP_SUMS (4 * FRAGMENTS)
#define SUMS (STRIPS * STRIP_SUMS)

#if SPLIT
// Flags the group's tile if a sum is NaN (see can_split), or so small that underflow may have
// spoilt it.
INLINE bool hand_over_to_plain(__global uint4 *scratch, const float *sums) {
    uint is_doubtful = 0;
    UNROLL for (int i = 0; i < SUMS; i++)
        is_doubtful |= !(fabs(sums[i]) >= 0x1p-103f) & (sums[i] != 0);
    asm volatile("{ .reg .pred mine, any; setp.ne.u32 mine, %0, 0;"
                 "  barrier.red.or.pred any, 0, mine; selp.u32 %0, 1, 0, any; }"
                 : "+r"(is_doubtful) : : "memory");
    if (get_local_id(0) == 0) NEEDS_PLAIN(scratch) = is_doubtful;
    return is_doubtful;
}
#endif

// The sum for value i of a lane's chunk of c; see column_held_at.
#define CHUNK_SUM(sums, chunk, i) (sums)[((chunk) * CHUNK_VALUES + (i)) / 2 * 4 + (i) % 2]
#define CHUNK_GAP (4 * CHUNK_VALUES)

INLINE void store_chunks(__global stored_t *first, int columns_left, const value_t *sums,
                         value_t alpha, value_t beta) {
    UNROLL for (int chunk = 0; chunk < WARP_COLUMNS / CHUNK_GAP; chunk++) {
        if (chunk * CHUNK_GAP >= columns_left) continue;
        __global uint4 *target = (__global uint4 *)(first + chunk * CHUNK_GAP);
        uint4 old = beta == 0 ? (uint4)0 : *target;
        stored_t results[CHUNK_VALUES];
        UNROLL for (int i = 0; i < CHUNK_VALUES; i++)
            results[i] = combine(CHUNK_SUM(sums, chunk, i), alpha, beta, value_in(old, i));
        *target = chunk_of(results);
    }
}

INLINE void store_singly(__global stored_t *first, long stride, int columns_left,
                         const value_t *sums, value_t alpha, value_t beta) {
    UNROLL for (int chunk = 0; chunk < WARP_COLUMNS / CHUNK_GAP; chunk++)
        UNROLL for (int i = 0; i < CHUNK_VALUES; i++) {
            int column = chunk * CHUNK_GAP + i;
            if (column < columns_left)
                update(first + column * stride, CHUNK_SUM(sums, chunk, i), alpha, beta);
        }
}

// `corner` is where the warp's results start.
INLINE void store_sums(__global stored_t *c, __global uint4 *scratch, const Plan plan, Tile corner,
                       const value_t *sums) {
#if SPLIT
    if (hand_over_to_plain(scratch, sums)) return;
#endif
    int lane = get_local_id(0) % 32, column = corner.column + lane % 4 * CHUNK_VALUES;
    bool in_chunks = has_whole_chunks(plan.c) && plan.n % CHUNK_VALUES == 0;
    value_t alpha = plan.alpha, beta = plan.beta;
    UNROLL for (int octet = 0; octet < WARP_ROWS / 8; octet++) {
        int row = corner.row + 8 * octet + lane / 4;
        __global stored_t *first = c + position(plan.c, corner.matrix, row, column);
        const value_t *row_sums = sums + octet / 2 * STRIP_SUMS + octet % 2 * 2;
        if (row >= plan.m) continue;
        if (in_chunks && beta == 0)  // The usual case gets code of its own, which never reads c.
            store_chunks(first, plan.n - column, row_sums, alpha, 0);
        else if (in_chunks)
            store_chunks(first, plan.n - column, row_sums, alpha, beta);
        else
            store_singly(first, plan.c.column_stride, plan.n - column, row_sums, alpha, beta);
    }
}
