// Copying and multiplying a step of float64, for by_warps.cl.
//
// A step takes the tensor cores so long that there is time to copy each value by itself. So the
// operands are read where they are, with any strides, and need no packing.

#include "matmul/nvidia/epilogue.cl"

#undef STAGE_BYTES
#define STAGE_BYTES ((TILE_ROWS + TILE_COLUMNS) * STEP_DEPTH * 8)

// An item copies one value from each of the rows that are this far apart.
#define ROW_GAP (GROUP_SIZE / STEP_DEPTH)

// Half a warp reads 4 values from each of 4 rows. The xor puts them in different banks.
INLINE uint value_index(uint row, uint depth) { return row * STEP_DEPTH + (depth ^ row % 4 * 4); }

typedef struct {
    const __global double *first;
    long row_gap, step_stride;
    int rows_left, depth_left;
    uint target;
} Share;

typedef struct {
    Share a, b;
} Feed;

// The item's share of an operand. Neighbouring items follow the shorter stride.
INLINE Share share_of(const __global double *values, Layout layout, int matrix, int top, int rows,
                      int k) {
    int item = get_local_id(0), row = item / STEP_DEPTH, depth = item % STEP_DEPTH;
    if (abs(layout.column_stride) > abs(layout.row_stride)) {
        row = item / 16 % (ROW_GAP / 4) * 4 + item % 4;
        depth = item / (4 * ROW_GAP) * 4 + item / 4 % 4;
    }
    Share share = {values + position(layout, matrix, top + row, depth),
                   ROW_GAP * layout.row_stride,
                   STEP_DEPTH * layout.column_stride,
                   rows - top - row,
                   k - depth,
                   8 * value_index(row, depth)};
    return share;
}

INLINE Feed open_feed(const __global double *a, const __global double *b, __global uint4 *scratch,
                      const Plan plan, Tile tile) {
    Feed feed = {share_of(a, plan.a, tile.matrix, tile.row, plan.m, plan.k),
                 share_of(b, plan.b, tile.matrix, tile.column, plan.n, plan.k)};
    return feed;
}

// Beyond the edge of the operand, this reads nothing and writes a zero.
INLINE void start_value_copy(uint target, Share share, int step, int row) {
    int rows_left = step * STEP_DEPTH < share.depth_left ? share.rows_left : 0;
    const __global double *source =
        share.first + step * share.step_stride + row / ROW_GAP * share.row_gap;
    __asm__ volatile("{ .reg .pred outside; setp.ge.s32 outside, %2, %3;"
                 "  cp.async.ca.shared.global [%0], [%1], 8, outside; }"
                 : : "r"(target + share.target + 8 * row * STEP_DEPTH), "l"(source), "r"(row),
                     "r"(rows_left)
                 : "memory");
}

INLINE void start_copies(uint stage, Feed feed, int step) {
    UNROLL for (int row = 0; row < TILE_ROWS; row += ROW_GAP)
        start_value_copy(stage, feed.a, step, row);
    UNROLL for (int row = 0; row < TILE_COLUMNS; row += ROW_GAP)
        start_value_copy(stage + 8 * TILE_ROWS * STEP_DEPTH, feed.b, step, row);
}

// Adds the product of 16 x 8 values of a and 8 x 8 of b.
INLINE void add_product(double *sums, const double *a, const double *b) {
#if WIDE_MMA == 16
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]), "d"(a[7]), "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));
#elif WIDE_MMA == 8
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif WIDE_MMA == 4
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#else
    UNROLL for (int i = 0; i < 2; i++)
        __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1]) : "d"(a[i]), "d"(b[0]));
#endif
}
#define QUADS (WIDE_MMA ? WIDE_MMA / 4 : 1)

INLINE void multiply_step(double *sums, const __local uint4 *stage, uint row, uint column) {
    uint lane = get_local_id(0) % 32;
    const __local double *a = (const __local double *)stage + row * STEP_DEPTH;
    const __local double *b = (const __local double *)stage + (TILE_ROWS + column) * STEP_DEPTH;
#define READ(tile, top, depth) tile[(top) * STEP_DEPTH + value_index(lane / 4, depth + lane % 4)]

    UNROLL for (int depth = 0; depth < STEP_DEPTH; depth += 4 * QUADS) {
        double right[FRAGMENTS][QUADS];
        UNROLL for (int j = 0; j < FRAGMENTS; j++)
            UNROLL for (int i = 0; i < QUADS; i++) right[j][i] = READ(b, 8 * j, depth + 4 * i);
        UNROLL for (int strip = 0; strip < STRIPS; strip++) {
            double left[2 * QUADS];
            UNROLL for (int i = 0; i < 2 * QUADS; i++)
                left[i] = READ(a, 16 * strip + i % 2 * 8, depth + i / 2 * 4);
            UNROLL for (int j = 0; j < FRAGMENTS; j++)
                add_product(sums + strip * STRIP_SUMS + 4 * j, left, right[j]);
        }
    }
}
