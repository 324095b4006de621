// The product with mma.sync, for compute capability 8.0 and later.
//
// The file before this one, mma_packed.cl or mma_float64.cl, says how a step is copied to local
// memory (Feed, open_feed, start_copies) and how a warp multiplies it (multiply_step).

// Waits until the copies of at most `steps` steps are unfinished.
#define AWAIT_COPIES(steps) __asm__ volatile("cp.async.wait_group %0;" : : "n"(steps) : "memory")

INLINE void fill(__local uint4 *stage, Feed feed, int step) {
    start_copies((uint)(size_t)stage, feed, step);
    __asm__ volatile("cp.async.commit_group;" : : : "memory");
}

KERNEL(GROUP_SIZE) multiply_by_warps(ARGUMENTS) {
    __local uint4 stages[STAGES][STAGE_BYTES / 16] __attribute__((aligned(128)));
    Tile tile = own_tile(plan.m, plan.n);
    Feed feed = open_feed(a, b, scratch, plan, tile);
    uint warp = get_local_id(0) / 32, across = TILE_COLUMNS / WARP_COLUMNS;
    uint row = warp / across * WARP_ROWS, column = warp % across * WARP_COLUMNS;

    UNROLL for (int step = 0; step < STAGES - 1; step++) fill(stages[step], feed, step);

    value_t sums[SUMS] = {0};
    uint current = 0, spare = STAGES - 1;
    for (int step = 0; step < plan.steps; step++) {
        AWAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        multiply_step(sums, stages[current], row, column);
        fill(stages[spare], feed, step + STAGES - 1);
        spare = current;
        current = current == STAGES - 1 ? 0 : current + 1;
    }
    AWAIT_COPIES(0);

    tile.row += row;
    tile.column += column;
    store_sums(c, scratch, plan, tile, sums);
}
