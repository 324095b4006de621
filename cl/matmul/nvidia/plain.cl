// Computes the tiles that "split" left out with plain float32 arithmetic, in the order of k.

#include "matmul/nvidia/plan.cl"

// 16 x 16 items compute 8 x 8 results each, as four squares of 4 x 4.
#define SIDE 128
#define DEPTH 16
#define PITCH (SIDE / 4 + 1)

INLINE void load_panel(__local float4 *panel, const __global float *first, Layout layout,
                       int rows_left, int depth_left) {
    int item = get_local_id(0);
    bool along_k = runs_along_k(layout);
    int top = along_k ? item / DEPTH : item % 16, depth = along_k ? item % DEPTH : item / 16;
    first += top * layout.row_stride + depth * layout.column_stride;
    UNROLL for (int row = 0; row < SIDE; row += 16)
        ((__local float *)(panel + depth * PITCH))[top + row] =
            top + row < rows_left && depth < depth_left ? first[row * layout.row_stride] : 0;
}

INLINE void read_eight(float *values, const __local float4 *line) {
    UNROLL for (int i = 0; i < 8; i += 4) {
        float4 four = line[i * 4];
        values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
    }
}

INLINE int spread(int item, int i) { return i / 4 * (SIDE / 2) + item * 4 + i % 4; }

KERNEL(256) multiply_plainly(ARGUMENTS) {
    __local float4 a_panel[DEPTH * PITCH], b_panel[DEPTH * PITCH];
    if (!NEEDS_PLAIN(scratch)) return;

    Tile tile = own_tile(plan.m, plan.n);
    int down = get_local_id(0) / 16, across = get_local_id(0) % 16;
    float sums[8][8] = {{0}};
    for (int depth = 0; depth < plan.k; depth += DEPTH) {
        load_panel(a_panel, a + position(plan.a, tile.matrix, tile.row, depth), plan.a,
                   plan.m - tile.row, plan.k - depth);
        load_panel(b_panel, b + position(plan.b, tile.matrix, tile.column, depth), plan.b,
                   plan.n - tile.column, plan.k - depth);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
        for (int line = 0; line < DEPTH; line++) {
            float left[8], right[8];
            read_eight(left, a_panel + line * PITCH + down);
            read_eight(right, b_panel + line * PITCH + across);
            UNROLL for (int i = 0; i < 8; i++)
                UNROLL for (int j = 0; j < 8; j++) sums[i][j] = fma(left[i], right[j], sums[i][j]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The copy lets the sums stay in registers although the last loop is not unrolled.
    float results[64];
    UNROLL for (int i = 0; i < 64; i++) results[i] = sums[i / 8][i % 8];
#pragma unroll 1
    for (int i = 0; i < 64; i++) {
        int row = tile.row + spread(down, i / 8), column = tile.column + spread(across, i % 8);
        if (row < plan.m && column < plan.n)
            update(c + position(plan.c, tile.matrix, row, column), results[i], plan.alpha,
                   plan.beta);
    }
}
