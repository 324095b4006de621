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
//     the program, as 32-bit words: see `Instruction`
//
// REGISTERS, MAX_RANK  room for values and for axes
// MAX_OPERANDS         room in an instruction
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
#define PLAIN_LOOP _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#else
#define PLAIN_LOOP
#define EACH_LANE for (int lane = 0; lane < 1; lane++)
#endif

typedef struct {
    int code, result;
    int number;  // The view of PLACE, the word of CONSTANT, or the buffer of SELECT.
    int operands[MAX_OPERANDS];
} Instruction;

#define LOW(number) registers[number][0][lane]
#define HIGH(number) registers[number][PLANES - 1][lane]

#if LANES > 1
#define ARGUMENT(n, dtype) FROM_WORDS_##dtype(LOW(operands[n]), HIGH(operands[n]))
#define LOW_RESULT LOW(result)
#define HIGH_RESULT HIGH(result)
#else
// Registers are in memory, since their numbers are data. Reading two operands before the switch
// and writing the result after it leaves most cases one instruction, which builds far faster.
#define ARGUMENT(n, dtype)                                           \
    FROM_WORDS_##dtype(n < 2 ? lows[n & 1] : LOW(next->operands[n]), \
                       n < 2 ? highs[n & 1] : HIGH(next->operands[n]))
#define LOW_RESULT low_result
#define HIGH_RESULT high_result
#endif

#define SET_LANE(dtype, expression)                       \
    {                                                     \
        const dtype##_t value = expression;               \
        TO_WORDS_##dtype(value, LOW_RESULT, HIGH_RESULT); \
    }
#define COMPUTE(dtype, expression) EACH_LANE SET_LANE(dtype, expression)

#define OPERATION(code, dtype, expression) \
    case code: COMPUTE(dtype, expression) break;

#define TWO_SPEED_OPERATION(code, dtype, expression) \
    case code: {                                     \
        struct { int is_hard; } out = {0};           \
        {                                            \
            const bool fast = true;                  \
            COMPUTE(dtype, expression)               \
        }                                            \
        if (out.is_hard) {                           \
            const bool fast = false;                 \
            PLAIN_LOOP                               \
            for (int lane = 0; lane < LANES; lane++) \
                SET_LANE(dtype, expression)          \
        }                                            \
    } break;

// Its operands are the table, the offsets in it, and the values.
#define STORE(code, dtype)                                                                     \
    case code:                                                                                 \
        PLAIN_LOOP for (int lane = 0; lane < LANES && first + lane < count; lane++)            \
            ((__global dtype##_stored *)table)[ARGUMENT(1, i64)] = store_##dtype(ARGUMENT(2, dtype)); \
        break;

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
        PLAIN_LOOP for (int d = rank - 1; d > 0; d--) {
            const long size = sizes[d];
            PLAIN_LOOP for (int lane = 0; lane < LANES; lane++) {
                const long outer = coordinates[0][lane] / size;
                coordinates[d][lane] = coordinates[0][lane] - outer * size;
                coordinates[0][lane] = outer;
            }
        }
        // An instruction's unused operands name this register, and a GPU reads them.
        EACH_LANE HIGH(0) = 0, LOW(0) = 0;

        __global uchar *table = buffer0;
        __global const Instruction *next = (__global const Instruction *)(data + data[3]);
        for (; next->code != END; next++) {
            const int result = next->result, number = next->number;
#if LANES > 1
            // The loop over lanes could not tell that these stay the same.
            int operands[MAX_OPERANDS];
            for (int n = 0; n < MAX_OPERANDS; n++) operands[n] = next->operands[n];
#else
            const int lane = 0;
            const ulong lows[] = {LOW(next->operands[0]), LOW(next->operands[1])};
            const ulong highs[] = {HIGH(next->operands[0]), HIGH(next->operands[1])};
            ulong low_result = 0, high_result = 0;
#endif
            switch (next->code) {
                case PLACE: {
                    __global const long *const view = sizes + rank + number * (rank + 1);
                    const long offset = view[0];
                    EACH_LANE LOW_RESULT = offset;
#pragma unroll 1
                    for (int d = 0; d < rank; d++) {
                        const long stride = view[1 + d];
                        EACH_LANE LOW_RESULT += coordinates[d][lane] * stride;
                    }
                } break;
                case CONSTANT: {
                    const ulong low = scalars[number], high = scalars[number + PLANES - 1];
                    EACH_LANE HIGH_RESULT = high, LOW_RESULT = low;
                } break;
                case SELECT:
                    switch (number) { BUFFERS(BUFFER_CASE) }
                    continue;
                CASES
            }
#if LANES == 1
            HIGH(result) = high_result, LOW(result) = low_result;
#endif
        }
    }
}
