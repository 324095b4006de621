// Runs any formula, which comes as a list of instructions. It calls the same scalar functions as a
// compiled formula, and so gives the same bits.
//
// A work-item takes LANES elements through each instruction at once: one on a GPU, and on a CPU
// enough for a loop that LLVM vectorises.
//
// `data` holds, in 64-bit words:
//     the number of elements, the rank, where the scalars start, where the program starts
//     the size of each axis, outermost first
//     for each view, its offset and then its stride along each axis
//     the scalars
//     the program: for each instruction its code, the register of its result, and its operands
//
// REGISTERS, MAX_RANK  room for values and for axes
// PLANES               words in a register
// PER_ITEM             elements for a work-item
// BUFFERS(X)           X(number) for each buffer argument
// CASES                an OPERATION, TWO_SPEED_OPERATION or STORE for each code from 4 on
typedef long index_t;
#include "fusion/folds.cl"
#include "fusion/tables.cl"
#include "fusion/two_speeds.cl"
#include "fusion/words.cl"

#define END 0
#define PLACE 1     // Each element's offset in a view.
#define CONSTANT 2  // A scalar.
#define SELECT 3    // Makes a buffer the `table` that gathers and stores use.

#if LANES > 1
// A result never shares a register with an operand. Unrolling would only slow down the build.
#define EACH_LANE                                                                       \
    _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)") \
    for (int lane = 0; lane < LANES; lane++)
#else
#define EACH_LANE for (int lane = 0; lane < 1; lane++)
#endif

#define LOW(number) registers[number][0][lane]
#define HIGH(number) registers[number][PLANES - 1][lane]
#define ARGUMENT(n, dtype) FROM_WORDS_##dtype(LOW(operands[n]), HIGH(operands[n]))

// Operands are read before the loop over lanes, which could not tell that they stay the same.
#define READ_OPERANDS(count)                                                     \
    int operands[count];                                                         \
    _Pragma("unroll") for (int n = 0; n < count; n++) operands[n] = next[2 + n]; \
    next += 2 + count;

#define COMPUTE(dtype, expression)                          \
    EACH_LANE {                                             \
        const dtype##_t value = expression;                 \
        TO_WORDS_##dtype(value, LOW(result), HIGH(result)); \
    }

#define OPERATION(code, count, dtype, expression) \
    case code: {                                  \
        READ_OPERANDS(count)                      \
        COMPUTE(dtype, expression)                \
    } break;

#define TWO_SPEED_OPERATION(code, count, dtype, expression) \
    case code: {                                            \
        READ_OPERANDS(count)                                \
        struct { int is_hard; } out = {0};                  \
        {                                                   \
            const bool fast = true;                         \
            COMPUTE(dtype, expression)                      \
        }                                                   \
        if (out.is_hard) {                                  \
            const bool fast = false;                        \
            COMPUTE(dtype, expression)                      \
        }                                                   \
    } break;

// Its operands are a buffer, the offsets in it, and the values.
#define STORE(code, dtype)                                                        \
    case code: {                                                                  \
        READ_OPERANDS(3)                                                          \
        __global dtype##_stored *const to = (__global dtype##_stored *)table;     \
        for (int lane = 0; lane < LANES && first + lane < count; lane++)          \
            to[ARGUMENT(1, i64)] = store_##dtype(ARGUMENT(2, dtype));             \
    } break;

#define BUFFER_PARAMETER(number) , __global uchar *buffer##number
#define BUFFER_CASE(number) \
    case number: table = buffer##number; break;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void interpret(__global const long *data BUFFERS(BUFFER_PARAMETER)) {
    ulong registers[REGISTERS][PLANES][LANES];
    long coordinates[MAX_RANK][LANES];
    const long count = data[0], begin = (long)get_global_id(0) * PER_ITEM;
    const int rank = data[1];
    __global const long *const sizes = data + 4, *const scalars = data + data[2];

    for (long first = begin; first < count && first < begin + PER_ITEM; first += LANES) {
        // Lanes past the end repeat the last element, so that they read nothing out of bounds.
        EACH_LANE coordinates[0][lane] = first + lane < count ? first + lane : count - 1;
        for (int d = rank - 1; d > 0; d--) {
            const long size = sizes[d];
            for (int lane = 0; lane < LANES; lane++) {
                const long outer = coordinates[0][lane] / size;
                coordinates[d][lane] = coordinates[0][lane] - outer * size;
                coordinates[0][lane] = outer;
            }
        }

        __global uchar *table = buffer0;
        for (__global const long *next = data + data[3]; next[0] != END;) {
            const int result = next[1];
            switch ((int)next[0]) {
                case PLACE: {
                    __global const long *const view = sizes + rank + next[2] * (rank + 1);
                    const long offset = view[0];
                    EACH_LANE LOW(result) = offset;
                    for (int d = 0; d < rank; d++) {
                        const long stride = view[1 + d];
                        EACH_LANE LOW(result) += coordinates[d][lane] * stride;
                    }
                    next += 3;
                } break;
                case CONSTANT: {
                    const ulong low = scalars[next[2]], high = scalars[next[2] + PLANES - 1];
                    EACH_LANE HIGH(result) = high, LOW(result) = low;
                    next += 3;
                } break;
                case SELECT:
                    switch ((int)next[2]) { BUFFERS(BUFFER_CASE) }
                    next += 3;
                    break;
                CASES
            }
        }
    }
}
