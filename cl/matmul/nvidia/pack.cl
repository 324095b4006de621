// Copies both operands, whatever their strides, into the format of packed.cl.

#include "matmul/nvidia/packed.cl"

// A group packs a block of 128 rows by 8 chunks, and an item one chunk in each of 4 rows.
#define BLOCK_ROWS 128
#define BLOCK_CHUNKS 8
#define ITEM_ROWS 4
#define ROW_GAP (BLOCK_ROWS / ITEM_ROWS)

// A chunk of bfloat16 is made of two chunks of float32.
#define SOURCE_CHUNKS (CHUNK_DEPTH / CHUNK_VALUES)

#define QUIET_NAN 0x7fc00000u

#if SPLIT

// Below this range a part could be subnormal, and above it a sum could overflow in one order of
// adding and not in another. Such a value becomes NaN, which sends its tiles to plain.cl.
INLINE bool can_split(float x) { return x == 0 || (fabs(x) >= 0x1p-103f && fabs(x) < 0x1p48f); }

// Three bfloat16 of 8 digits each hold a float32 exactly.
INLINE void write_chunk(__global uint4 *target, const uint4 *source) {
    uint parts[PARTS][CHUNK_DEPTH];
    UNROLL for (int i = 0; i < CHUNK_DEPTH; i++) {
        float x = value_in(source[i / 4], i % 4), rest = can_split(x) ? x : as_float(QUIET_NAN);
        UNROLL for (int part = 0; part < PARTS; part++) {
            parts[part][i] = (as_uint(rest) + (part == LOW ? 0 : 0x8000)) & 0xffff0000;
            rest -= as_float(parts[part][i]);
        }
    }
    UNROLL for (int part = 0; part < PARTS; part++) {
#define PAIR(i) (parts[part][i] >> 16 | parts[part][i + 1])
        target[chunk_index(0, part, 0)] = (uint4)(PAIR(0), PAIR(2), PAIR(4), PAIR(6));
    }
}

#elif TF32

// Tensor cores drop the last 13 bits, which would shrink every product.
INLINE uint round_to_tf32(uint bits) {
    if (isnan(as_float(bits))) return QUIET_NAN;
    uint nearest = bits + 0xfff + (bits >> 13 & 1);
    return (isfinite(as_float(nearest)) ? nearest : bits) & 0xffffe000;
}

INLINE void write_chunk(__global uint4 *target, const uint4 *source) {
    uint4 bits = *source;
    *target = (uint4)(round_to_tf32(bits.x), round_to_tf32(bits.y), round_to_tf32(bits.z),
                      round_to_tf32(bits.w));
}

#else

INLINE void write_chunk(__global uint4 *target, const uint4 *source) { *target = *source; }

#endif

// A lane of a warp holds 2 adjacent results out of every 8. With the columns of b in this order,
// they are a whole chunk of c.
INLINE uint column_held_at(uint place) {
    uint span = 4 * CHUNK_VALUES, lane = place / 2 % 4, pair = place % span / 8;
    return place / span * span + lane * CHUNK_VALUES + 2 * pair + place % 2;
}

// A chunk of `count` values that are `stride` apart, and zeros after them.
INLINE uint4 gather(const __global stored_t *first, long stride, int count) {
    stored_t values[CHUNK_VALUES];
    UNROLL for (int i = 0; i < CHUNK_VALUES; i++) values[i] = i < count ? first[i * stride] : 0;
    return chunk_of(values);
}

// Reads the item's chunks. The branches are outside the loops so that all loads overlap.
INLINE void read_chunks(uint4 *sources, const __global stored_t *first, Layout layout,
                        int rows_left, int depth_left) {
#define READ_EACH(chunk)                                                                     \
    UNROLL for (int i = 0; i < ITEM_ROWS * SOURCE_CHUNKS; i++) {                             \
        int row = i / SOURCE_CHUNKS * ROW_GAP, depth = i % SOURCE_CHUNKS * CHUNK_VALUES;     \
        const __global stored_t *start = first + row * layout.row_stride + depth * stride;   \
        sources[i] = chunk;                                                                  \
    }
    long stride = layout.column_stride;
    if (rows_left <= (ITEM_ROWS - 1) * ROW_GAP || depth_left < CHUNK_DEPTH) {
        READ_EACH(gather(start, stride, row < rows_left ? depth_left - depth : 0))
    } else if (has_whole_chunks(layout)) {
        READ_EACH(*(const __global uint4 *)start)
    } else {
        READ_EACH(gather(start, stride, CHUNK_VALUES))
    }
}

KERNEL(256) pack(ARGUMENTS) {
    uint block = get_group_id(0), item = get_local_id(0);
    bool is_b = block >= plan.packed_a.blocks;
    block -= is_b ? plan.packed_a.blocks : 0;
    Layout layout = plan.a;
    Packed packed = plan.packed_a;
    if (is_b) {
        layout = plan.b;
        packed = plan.packed_b;
    }

    uint down = packed.row_blocks, across = plan.steps * STEP_CHUNKS / BLOCK_CHUNKS;
    uint matrix = block / (down * across);
    block %= down * across;

    // Neighbouring items, and neighbouring groups, follow the operand's shorter stride.
    uint place, chunk;
    if (runs_along_k(layout)) {
        place = block / across * BLOCK_ROWS + item / 64 * 8 + item % 8;
        chunk = block % across * BLOCK_CHUNKS + item / 8 % 8;
    } else {
        place = block % down * BLOCK_ROWS + item % ROW_GAP;
        chunk = block / down * BLOCK_CHUNKS + item / ROW_GAP;
    }

    int row = is_b ? column_held_at(place) : place, depth = chunk * CHUNK_DEPTH;
    uint4 sources[ITEM_ROWS * SOURCE_CHUNKS];
    read_chunks(sources, (is_b ? b : a) + position(layout, matrix, row, depth), layout,
                (is_b ? plan.n : plan.m) - row, plan.k - depth);

    __global uint4 *target = first_run(scratch, packed, matrix, place / 8 * 8) +
                             chunk / STEP_CHUNKS * packed.step_stride +
                             chunk_index(place % 8, 0, chunk % STEP_CHUNKS);
    UNROLL for (int i = 0; i < ITEM_ROWS; i++)
        write_chunk(target + i * ROW_GAP * ROW_CHUNKS, sources + i * SOURCE_CHUNKS);
}
