// Copying and multiplying a step of float64, for by_warps.cl.
//
// A step takes the tensor cores so long that there is time to copy each value by itself. So the
// operands are read where they are, with any strides, and need no packing.

#include "matmul/nvidia/epilogue.cl"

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

#define COPIES ((TILE_ROWS + TILE_COLUMNS) / ROW_GAP)

// Beyond the edge of the operand, this reads nothing and writes a zero.
INLINE void start_value_copy(uint target, Share share, int step, int row) {
    int rows_left = step * STEP_DEPTH < share.depth_left ? share.rows_left : 0;
    const __global double *source =
        share.first + step * share.step_stride + row / ROW_GAP * share.row_gap;
    asm volatile("{ .reg .pred outside; setp.ge.s32 outside, %2, %3;"
                 "  cp.async.ca.shared.global [%0], [%1], 8, outside; }"
                 : : "r"(target + share.target), "l"(source), "r"(row), "r"(rows_left)
                 : "memory");
}

INLINE void start_copy(uint stage, Feed feed, int step, int copy) {
    int row = copy * ROW_GAP;
    uint target = stage + 8 * value_index(row, 0);
    if (row < TILE_ROWS)
        start_value_copy(target, feed.a, step, row);
    else
        start_value_copy(target, feed.b, step, row - TILE_ROWS);
}

// A slice is 4 deep. A lane holds one value from each 8 rows.
#define SLICES (STEP_DEPTH / 4)

typedef struct {
    double a[2 * STRIPS], b[FRAGMENTS];
} Slice;

INLINE Slice read_slice(const __local uint4 *stage, uint row, uint column, int index) {
    uint lane = get_local_id(0) % 32, own = value_index(lane / 4, 4 * index + lane % 4);
    const __local double *a = (const __local double *)stage + (row * STEP_DEPTH + own);
    const __local double *b =
        (const __local double *)stage + ((TILE_ROWS + column) * STEP_DEPTH + own);
    Slice slice;
    UNROLL for (int i = 0; i < FRAGMENTS; i++) slice.b[i] = b[value_index(8 * i, 0)];
    UNROLL for (int i = 0; i < 2 * STRIPS; i++) slice.a[i] = a[value_index(8 * i, 0)];
    return slice;
}

// Compute capability 8.0 has only the narrow instruction, which runs at half speed on 9.0.
INLINE void add_product(double *sums, const double *a, double b) {
#if WIDE_MMA
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(a[0]), "d"(a[1]), "d"(b));
#else
    UNROLL for (int i = 0; i < 2; i++)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1]) : "d"(a[i]), "d"(b));
#endif
}

INLINE void multiply_strip(double *sums, const Slice *slice, int strip) {
    UNROLL for (int j = 0; j < FRAGMENTS; j++)
        add_product(sums + 4 * j, slice->a + 2 * strip, slice->b[j]);
}
