// Copying and multiplying a step of packed operands, for by_warps.cl.

#include "matmul/nvidia/packed.cl"
#include "matmul/nvidia/epilogue.cl"

typedef struct {
    const __global uint4 *a, *b;  // The item's first chunks of step 0.
    long a_stride, b_stride;
    int steps;
} Feed;

INLINE Feed open_feed(const __global stored_t *a, const __global stored_t *b,
                      __global uint4 *scratch, const Plan plan, Tile tile) {
    Feed feed = {first_run(scratch, plan.packed_a, tile.matrix, tile.row) + get_local_id(0),
                 first_run(scratch, plan.packed_b, tile.matrix, tile.column) + get_local_id(0),
                 plan.packed_a.step_stride, plan.packed_b.step_stride, plan.steps};
    return feed;
}

#define COPIES ((A_CHUNKS + B_CHUNKS) / GROUP_SIZE)

// Steps past the end copy the last one again, which is cheaper than a branch.
INLINE void start_copy(uint stage, Feed feed, int step, int copy) {
    int chunk = copy * GROUP_SIZE;
    step = min(step, feed.steps - 1);
    const __global uint4 *source = chunk < A_CHUNKS
                                       ? feed.a + step * feed.a_stride + chunk
                                       : feed.b + step * feed.b_stride + (chunk - A_CHUNKS);
    uint target = stage + 16 * (uint)get_local_id(0) + 16 * chunk;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 : : "r"(target), "l"(source) : "memory");
}

typedef struct {
    uint4 a[STRIPS][PARTS];
    uint2 b[FRAGMENTS][PARTS];
} Slice;

// Each 8 lanes name the 8 chunks that are dealt out to one component of the result.
INLINE uint4 read_fragments(const __local uint4 *chunk) {
    uint x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"((uint)(size_t)chunk) : "memory");
    return (uint4)(x, y, z, w);
}

INLINE Slice read_slice(const __local uint4 *stage, Feed feed, uint row, uint column, int index) {
    uint lane = get_local_id(0) % 32;
    const __local uint4 *a = stage + chunk_index(row + lane % 16, 0, lane / 16);
    const __local uint4 *b =
        stage + A_CHUNKS + chunk_index(column + lane / 16 * 8 + lane % 8, 0, lane / 8 % 2);
    Slice slice;
    UNROLL for (int part = 0; part < PARTS; part++) {
        UNROLL for (int strip = 0; strip < STRIPS; strip++)
            slice.a[strip][part] = read_fragments(a + chunk_index(16 * strip, part, 2 * index));
        UNROLL for (int j = 0; j < FRAGMENTS; j += 2) {
            uint4 pair = read_fragments(b + chunk_index(8 * j, part, 2 * index));
            slice.b[j][part] = pair.lo;
            slice.b[j + 1][part] = pair.hi;
        }
    }
    return slice;
}

#if TF32
#define INSTRUCTION "m16n8k8.row.col.f32.tf32.tf32.f32"
#elif SPLIT
#define INSTRUCTION "m16n8k16.row.col.f32.bf16.bf16.f32"
#else
#define INSTRUCTION "m16n8k16.row.col.f32.f16.f16.f32"
#endif

INLINE void add_product(float *sums, uint4 a, uint2 b) {
    asm volatile("mma.sync.aligned." INSTRUCTION
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

INLINE void multiply_fragment(float *sums, const uint4 *a, const uint2 *b) {
#if SPLIT
    // Tensor cores round towards zero as they add; see by_warpgroups.cl.
    float leading[4] = {0}, corrections[4] = {0};
#define CORRECT(left, right) add_product(corrections, a[left], b[right]);
    EACH_CORRECTION(CORRECT)
    add_product(leading, a[HIGH], b[HIGH]);
    UNROLL for (int i = 0; i < 4; i++) sums[i] += leading[i] + corrections[i];
#else
    add_product(sums, a[0], b[0]);
#endif
}

INLINE void multiply_strip(float *sums, const Slice *slice, int strip) {
    UNROLL for (int j = 0; j < FRAGMENTS; j++)
        multiply_fragment(sums + 4 * j, slice->a[strip], slice->b[j]);
}
