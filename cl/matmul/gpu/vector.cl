// Matrix times vector on a GPU (n is 1). The matrix is read once, in the order of its memory.
//
//   ITEMS    items in a group, a power of two
//   ALONG_K  neighbours in memory belong to one row
//   WIDTH    elements in a load: RUN if the operands are aligned for it, else 1
//
// `lanes` items, a power of two, share a row's steps along K and add their sums at the end.
#include "matmul/product.cl"
#include "matmul/gpu/run.cl"

#define ROWS (ALONG_K ? 1 : WIDTH)
#define STEPS (ALONG_K ? WIDTH : 1)
#define IN_FLIGHT 4  // Loads that an item starts before it waits for the first.

INLINE void accumulate(sum_t sums[WIDTH], Product p, __global const input_t *a,
                       __global const input_t *b, long step, long stride, int loads) {
    input_t matrix[IN_FLIGHT][WIDTH], vector[IN_FLIGHT][WIDTH];
    UNROLL for (int load = 0; load < IN_FLIGHT; load++) {
        if (load >= loads) continue;
        read_input(matrix[load], a + (step + load * stride) * p.a.column_stride, WIDTH);
        read_input(vector[load], b + (step + load * stride) * p.b.row_stride, STEPS);
    }
    UNROLL for (int load = 0; load < IN_FLIGHT; load++) {
        if (load >= loads) continue;
        UNROLL for (int i = 0; i < WIDTH; i++)
            sums[i] = multiply_add(widen(matrix[load][i]), widen(vector[load][i % STEPS]), sums[i]);
    }
}

__kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void matmul_vector(__global const input_t *restrict a, __global const input_t *restrict b,
                   __global output_t *restrict c, Product p, int lanes) {
    __local sum_t shared[ROWS][ITEMS];
    const int item = get_local_id(0), teams = ITEMS / lanes;
    const int lane = ALONG_K ? item % lanes : item / teams;
    const long team = own_group(p) * teams + (ALONG_K ? item / lanes : item % teams);
    const long teams_in_part = p.m / ROWS, part_index = team / teams_in_part;
    const long row = (team - part_index * teams_in_part) * ROWS;
    const bool is_inside = part_index < p.batch * p.splits;
    const Part part = part_of(p, part_index);

    sum_t sums[WIDTH];
    UNROLL for (int i = 0; i < WIDTH; i++) sums[i] = 0;
    if (is_inside) {
        a += part.a + row * p.a.row_stride;
        b += part.b;
        const long stride = lanes * STEPS;
        long step = lane * STEPS;
        for (; step + (IN_FLIGHT - 1) * stride < part.depth; step += IN_FLIGHT * stride)
            accumulate(sums, p, a, b, step, stride, IN_FLIGHT);
        for (; step < part.depth; step += stride) accumulate(sums, p, a, b, step, stride, 1);
    }

    UNROLL for (int i = 1; i < STEPS; i++) sums[0] = ADD(sums[0], sums[i]);
    UNROLL for (int i = 0; i < ROWS; i++) shared[i][item] = sums[i];
    for (int active = lanes / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int other = item + active * (ALONG_K ? 1 : teams);
        if (lane < active) {
            UNROLL for (int i = 0; i < ROWS; i++)
                shared[i][item] = ADD(shared[i][item], shared[i][other]);
        }
    }
    if (is_inside && lane == 0) {
        UNROLL for (int i = 0; i < ROWS; i++)
            write_result(p, c + output_index(p, part, row + i, 0), shared[i][item]);
    }
}
