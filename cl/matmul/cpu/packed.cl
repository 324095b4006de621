// The general matrix product on a CPU. Each work-item is one thread, with scratch memory of its
// own. It takes tasks of task_m x task_n results, and works through K a block at a time.
//
//                        block_n
//                    +---+---+---+ - - +        MICRO_M          rows of the micro-tile
//            block_k | B |   |   |     :        MICRO_REGISTERS  its width in SIMD registers
//            block_k +---+---+---+ - - +        block_k, block_n the block of B, packed for the
//           +------+ +---+---+---+-----+                         second-level cache
//   MICRO_M |  A   | | # | ->        |
//           +------+ +---+           | task_m   # is the micro-tile, which stays in registers. Its
//           |      | |               |          panel of A stays in the first-level cache while it
//           +------+ +---------------+          moves across the block of B.
//                          task_n

#define MICRO_N (MICRO_REGISTERS * WIDTH)
#define MAX_PANEL_LINES (MICRO_M > MICRO_N ? MICRO_M : MICRO_N)
#define MICRO_SIZE (MICRO_M * MICRO_REGISTERS)

#include "matmul/cpu/pack.cl"

#define EACH_REGISTER(i, j) \
    UNROLL for (int i = 0; i < MICRO_M; i++) UNROLL for (int j = 0; j < MICRO_REGISTERS; j++)

typedef struct {
    long task_m, task_n, block_n, block_k;
    long b_panels, kept_sums, size;  // Places in a thread's scratch memory, and its size, in sum_t.
} Blocks;

// One block along K of one task.
typedef struct {
    __global const sum_t *a_panels, *b_panels;
    __global output_t *c;
    int rows, steps;
    long diagonal;  // Row i needs only the columns from diagonal + i on.
    bool is_first, is_last;
} Pass;

INLINE void multiply_panels(simd_t sums[MICRO_M][MICRO_REGISTERS], __global const sum_t *a,
                            __global const simd_t *b, int steps) {
    EACH_REGISTER(i, j) sums[i][j] = 0;
    _Pragma("unroll 4") for (int step = 0; step < steps; step++) {
#if IS_COMPLEX
        // Two passes over the sums, which need half the registers of one.
        __global const SUM_SCALAR *parts = (__global const SUM_SCALAR *)a;
        EACH_REGISTER(i, j) sums[i][j] += parts[2 * i] * b[j];
        EACH_REGISTER(i, j) sums[i][j] += parts[2 * i + 1] * times_i(b[j]);
#else
        EACH_REGISTER(i, j) sums[i][j] = scale_add(a[i], b[j], sums[i][j]);
#endif
        a += MICRO_M;
        b += MICRO_REGISTERS;
    }
}

// Between passes the sums are kept in scratch memory, in the order in which they are visited.
// Unlike C it is contiguous, and has the precision of sum_t.
static __attribute__((noinline)) void multiply_block(const Product *p, const Pass *pass,
                                                     int first_column, int columns,
                                                     __global simd_t *kept) {
    for (int row = 0; row < pass->rows; row += MICRO_M) {
        for (int column = 0; column < columns; column += MICRO_N) {
            if (first_column + column + MICRO_N <= pass->diagonal + row) continue;
            simd_t sums[MICRO_M][MICRO_REGISTERS];
            multiply_panels(sums, pass->a_panels + row * pass->steps,
                            (__global const simd_t *)(pass->b_panels + column * pass->steps),
                            pass->steps);
            if (!pass->is_first) {
                EACH_REGISTER(i, j) sums[i][j] = ADD(sums[i][j], kept[i * MICRO_REGISTERS + j]);
            }
            if (pass->is_last) {
                __global output_t *c = pass->c + row * p->c.row_stride +
                                       (first_column + column) * p->c.column_stride;
                EACH_REGISTER(i, j) if (row + i < pass->rows)
                    write_simd(p, c + i * p->c.row_stride + j * WIDTH * p->c.column_stride,
                               sums[i][j], columns - column - j * WIDTH);
            } else {
                EACH_REGISTER(i, j) kept[i * MICRO_REGISTERS + j] = sums[i][j];
            }
            kept += MICRO_SIZE;
        }
    }
}

__kernel void matmul_packed(__global const input_t *restrict a, __global const input_t *restrict b,
                            __global output_t *restrict c, Product product, Blocks blocks,
                            __global sum_t *scratch) {
    const Product p = product;
    scratch += get_global_id(0) * blocks.size;
    __global sum_t *const b_panels = scratch + blocks.b_panels;
    const long tasks_m = ceil_div(p.m, blocks.task_m), tasks_n = ceil_div(p.n, blocks.task_n);
    const long tasks = p.batch * p.splits * tasks_m * tasks_n;

    for (long task = get_global_id(0); task < tasks; task += get_global_size(0)) {
        const Part part = part_of(p, task / (tasks_m * tasks_n));
        const long row = task / tasks_n % tasks_m * blocks.task_m;
        const long column = task % tasks_n * blocks.task_n;
        const int rows = min(blocks.task_m, p.m - row), columns = min(blocks.task_n, p.n - column);

        for (long step = 0; step < part.depth; step += blocks.block_k) {
            const int steps = min(blocks.block_k, part.depth - step);
            const Pass pass = {
                .a_panels = scratch,
                .b_panels = b_panels,
                .c = c + output_index(p, part, row, column),
                .rows = rows,
                .steps = steps,
                .diagonal = p.upper_only ? row - column : -p.m,
                .is_first = step == 0,
                .is_last = step + steps == part.depth,
            };
            pack(scratch, a + part.a + row * p.a.row_stride + step * p.a.column_stride, MICRO_M,
                 rows, steps, p.a.row_stride, p.a.column_stride);
            for (int first = 0; first < columns; first += blocks.block_n) {
                const int count = min((int)blocks.block_n, columns - first);
                pack(b_panels,
                     b + part.b + (column + first) * p.b.column_stride + step * p.b.row_stride,
                     MICRO_N, count, steps, p.b.column_stride, p.b.row_stride);
                __global sum_t *kept = scratch + blocks.kept_sums + first * blocks.task_m;
                multiply_block(&p, &pass, first, count, (__global simd_t *)kept);
            }
        }
    }
}
