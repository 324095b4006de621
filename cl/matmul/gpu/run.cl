// A run is RUN neighbouring elements that one instruction moves: 16 bytes of sum_t.
#pragma once
#include "matmul/element.cl"

#define RUN (SUM_LANES / (1 + IS_COMPLEX))

typedef JOIN(SUM_SCALAR, SUM_LANES) sum_run_t;
typedef JOIN(INPUT_SCALAR, SUM_LANES) input_run_t;

typedef union {
    sum_run_t whole;
    sum_t at[RUN];
} SumRun;

typedef union {
    input_run_t whole;
    input_t at[RUN];
} InputRun;

// Reads `width` elements: one, or an aligned run.
INLINE void read_input(input_t *target, __global const input_t *source, int width) {
    if (width == 1) {
        target[0] = *source;
    } else {
        InputRun run;
        run.whole = *(__global const input_run_t *)source;
        UNROLL for (int i = 0; i < RUN; i++) target[i] = run.at[i];
    }
}
