// What the CPU skeletons share: a run of elements along the innermost axis, in a loop that LLVM
// vectorises.
//
// HAS_TWO_SPEEDS  the expression uses TWO_SPEED
#pragma once
#include "fusion/expression.cl"

INLINE Outputs evaluate_at(const Position position, const bool fast OPERAND_PARAMETERS) {
    Inputs in;
    fetch(&in, position OPERANDS);
    return evaluate(&in, fast);
}

// Iterations are independent: an input that overlaps the destination is the same view of it.
#ifdef HAS_LONG_CHAINS
#define VECTORISE _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#else
#define VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#endif

// Whether a run needs the slow form. The compiler drops all that does not lead to an argument of
// a two-speed function. Asking first, not afterwards, keeps in-place operations right.
INLINE bool needs_slow_form(const Geometry *geometry, const Position start,
                            const index_t length OPERAND_PARAMETERS) {
    int is_hard = 0;
#if HAS_TWO_SPEEDS
    VECTORISE
    for (index_t i = 0; i < length; i++)
        is_hard |= evaluate_at(move_inner(start, geometry, i), true OPERANDS).is_hard;
#endif
    return is_hard;
}

// Evaluates and stores a run, and calls `visit(i, out)` for its i-th element.
#define RUN_AT_SPEED(fast, geometry, start, length, visit)            \
    for (index_t i = 0; i < length; i++) {                            \
        const Position position = move_inner(start, geometry, i);     \
        const Outputs out = evaluate_at(position, fast OPERANDS);     \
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

INLINE index_t smaller(const index_t a, const index_t b) { return a < b ? a : b; }

// As RUN, for `count` elements from the `first` on, across the ends of rows. `visit(i, out)` is
// called for the element `walked + i` of them.
#define WALK(geometry, first, count, visit)                                                 \
    for (index_t walked = 0, in_run; walked < count; walked += in_run) {                    \
        const index_t row = (geometry)->axis[RANK - 1].size.value, next = (first) + walked; \
        const Position start = locate(geometry, RANK, next);                                \
        in_run = RANK == 1 ? count : smaller(count - walked, row - next % row);             \
        RUN(geometry, start, in_run, visit)                                                 \
    }
