// What the CPU skeletons share: a run of elements along the innermost axis, in a loop that LLVM
// vectorises.
//
// HAS_TWO_SPEEDS  the expression uses TWO_SPEED
#pragma once
#include "fusion/expression.cl"

// Iterations are independent: an input that overlaps the destination is the same view of it.
#define VECTORISE _Pragma("clang loop vectorize(assume_safety)")

// Whether a run needs the slow form. The compiler drops all that does not lead to an argument of
// a two-speed function. Asking first, not afterwards, keeps in-place operations right.
INLINE bool needs_slow_form(const Geometry *geometry, const Position start,
                            const index_t length OPERAND_PARAMETERS) {
    int is_hard = 0;
#if HAS_TWO_SPEEDS
    VECTORISE
    for (index_t i = 0; i < length; i++)
        is_hard |= evaluate(fetch(move_inner(start, geometry, i) OPERANDS), true).is_hard;
#endif
    return is_hard;
}

// Evaluates and stores a run, and calls `visit(i, out)` for its i-th element.
#define RUN_AT_SPEED(fast, geometry, start, length, visit)            \
    for (index_t i = 0; i < length; i++) {                            \
        const Position position = move_inner(start, geometry, i);     \
        const Outputs out = evaluate(fetch(position OPERANDS), fast); \
        STORE(position, out);                                         \
        visit(i, out);                                                \
    }

#define RUN(geometry, start, length, visit)                                    \
    if (HAS_TWO_SPEEDS && needs_slow_form(geometry, start, length OPERANDS)) { \
        RUN_AT_SPEED(false, geometry, start, length, visit)                    \
    } else {                                                                   \
        VECTORISE                                                              \
        RUN_AT_SPEED(true, geometry, start, length, visit)                     \
    }
