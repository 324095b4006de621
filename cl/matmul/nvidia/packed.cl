// The format of an operand in the scratch buffer, and of a tile of it in local memory.
//
// Tensor cores read a chunk from each of 8 consecutive rows at a time. The chunks are stored as
//
//     [matrix] [step] [row / 8] [part] [chunk of the step] [row % 8]
//
// so what any tile needs for one step is one contiguous run, which is copied as it is and read
// without bank conflicts. Rows and k are padded with zeros, so there are no edges.
#pragma once

#include "matmul/nvidia/plan.cl"

#define PARTS (SPLIT ? 3 : 1)
#define HIGH 0
#define MIDDLE 1
#define LOW 2

#define CHUNK_DEPTH (TF32 ? 4 : 8)
#define STEP_CHUNKS (STEP_DEPTH / CHUNK_DEPTH)
#define ROW_CHUNKS (PARTS * STEP_CHUNKS)

// One instruction multiplies a slice of two chunks.
#define SLICES (STEP_CHUNKS / 2)

#define A_CHUNKS (TILE_ROWS * ROW_CHUNKS)
#define B_CHUNKS (TILE_COLUMNS * ROW_CHUNKS)
#define STAGE_BYTES (16 * (A_CHUNKS + B_CHUNKS))

INLINE uint chunk_index(uint row, uint part, uint chunk) {
    return (row / 8 * ROW_CHUNKS + part * STEP_CHUNKS + chunk) * 8 + row % 8;
}

// The run of the first step for the tile that starts at `row`.
INLINE __global uint4 *first_run(__global uint4 *scratch, Packed packed, int matrix, int row) {
    return scratch + packed.offset + matrix * packed.batch_stride + (long)row * ROW_CHUNKS;
}

// The products of parts that "split" adds to HIGH x HIGH, smallest first. The three that are left
// out come to less than the rounding error of one float32 product.
#define EACH_CORRECTION(DO) \
    DO(LOW, HIGH) DO(HIGH, LOW) DO(MIDDLE, MIDDLE) DO(MIDDLE, HIGH) DO(HIGH, MIDDLE)
