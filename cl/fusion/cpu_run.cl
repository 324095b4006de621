// What the CPU skeletons share: a run of elements along the innermost axis, in a loop that LLVM
// vectorises.
//
// HAS_TWO_SPEEDS  the expression uses TWO_SPEED
// HAS_RETRIES     it uses RETRIED, and perhaps TWO_SPEED too
// HAS_FOLDS       it has folds, which must be steady within a run
#pragma once
#include "fusion/expression.cl"

// The i-th element of the run from `start`.
INLINE void fetch_in_run(Inputs *in, const Geometry *geometry, const Position start,
                         const index_t i OPERAND_PARAMETERS) {
    fetch_near(in, move_inner(start, geometry, i), start, inner_strides(geometry) OPERANDS);
}

INLINE Outputs evaluate_in_run(const Geometry *geometry, const Position start, const index_t i,
                               const bool fast OPERAND_PARAMETERS) {
    Inputs in;
    fetch_in_run(&in, geometry, start, i OPERANDS);
    return evaluate(&in, fast OPERANDS);
}

INLINE index_t smaller(const index_t a, const index_t b) { return a < b ? a : b; }

// How many of `length` elements from `start` on make one run.
INLINE index_t run_length(const Geometry *geometry, const Position start,
                          const index_t length OPERAND_PARAMETERS) {
#if HAS_FOLDS
    Inputs in;
    fetch_in_run(&in, geometry, start, 0 OPERANDS);
    return smaller(length, in.steady);
#else
    return length;
#endif
}

// Iterations are independent: an input that overlaps the destination is the same view of it.
#ifdef HAS_LONG_CHAINS
#define VECTORISE _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#else
#define VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#endif

// Whether a run needs the slow form. The compiler drops all that does not lead to an argument of
// a two-speed function.
INLINE bool needs_slow_form(const Geometry *geometry, const Position start,
                            const index_t length OPERAND_PARAMETERS) {
    int is_hard = 0;
#if HAS_TWO_SPEEDS
    VECTORISE
    for (index_t i = 0; i < length; i++)
        is_hard |= evaluate_in_run(geometry, start, i, true OPERANDS).is_hard;
#endif
    return is_hard;
}

// Evaluates and stores a run, and calls `visit(i, out)` for its i-th element.
#define RUN_AT_SPEED(fast, geometry, start, length, visit)                      \
    for (index_t i = 0; i < length; i++) {                                      \
        const Outputs out = evaluate_in_run(geometry, start, i, fast OPERANDS); \
        store(move_inner(start, geometry, i), &out OPERANDS);                   \
        visit(i, out);                                                          \
    }

#if HAS_RETRIES
// Nearly every run has a rejected element, so only those elements are done again. The results of
// a batch wait in an array for each member of `Outputs`.
#define ASIDE 256
#ifdef REDUCED
#define RESULTS(X) STORES(X##_STORED) X(reduced, JOIN(REDUCED, _t)) X(index, long)
#else
#define RESULTS(X) STORES(X##_STORED) X(index, long)
#endif
#define ROOM_FOR(member, type) type batch_##member[ASIDE];
#define PUT_ASIDE(member, type) batch_##member[place] = out.member;
#define TAKE_UP(member, type) out.member = batch_##member[i - begin];
#define ROOM_FOR_STORED(number, dtype) ROOM_FOR(stored##number, dtype##_t)
#define PUT_ASIDE_STORED(number, dtype) PUT_ASIDE(stored##number, dtype##_t)
#define TAKE_UP_STORED(number, dtype) TAKE_UP(stored##number, dtype##_t)

#define RUN(geometry, start, length, visit)                                                      \
    for (index_t begin = 0; begin < length; begin += ASIDE) {                                    \
        const index_t in_batch = smaller(length - begin, ASIDE);                                 \
        RESULTS(ROOM_FOR)                                                                        \
        int is_hard[ASIDE], hard[ASIDE], hard_count = 0;                                         \
        VECTORISE for (index_t place = 0; place < in_batch; place++) {                           \
            const Outputs out = evaluate_in_run(geometry, start, begin + place, true OPERANDS);  \
            RESULTS(PUT_ASIDE)                                                                   \
            is_hard[place] = out.is_hard;                                                        \
        }                                                                                        \
        for (int place = 0; place < in_batch; place++) /* It has no branch to mispredict. */     \
            hard[hard_count] = place, hard_count += is_hard[place];                              \
        for (int n = 0; n < hard_count; n++) {                                                   \
            const index_t place = hard[n];                                                       \
            const Outputs out = evaluate_in_run(geometry, start, begin + place, false OPERANDS); \
            RESULTS(PUT_ASIDE)                                                                   \
        }                                                                                        \
        VECTORISE for (index_t i = begin; i < begin + in_batch; i++) {                           \
            Outputs out;                                                                         \
            RESULTS(TAKE_UP)                                                                     \
            store(move_inner(start, geometry, i), &out OPERANDS);                                \
            visit(i, out);                                                                       \
        }                                                                                        \
    }
#elif HAS_TWO_SPEEDS
// Asking first, not afterwards, stores and visits each element once.
#define RUN(geometry, start, length, visit)                  \
    if (needs_slow_form(geometry, start, length OPERANDS)) { \
        RUN_AT_SPEED(false, geometry, start, length, visit)  \
    } else {                                                 \
        VECTORISE                                            \
        RUN_AT_SPEED(true, geometry, start, length, visit)   \
    }
#else
#define RUN(geometry, start, length, visit) \
    VECTORISE RUN_AT_SPEED(true, geometry, start, length, visit)
#endif

// As RUN, for `count` elements from the `first` on, across the ends of rows. `visit(i, out)` is
// called for the element `walked + i` of them.
#define WALK(geometry, first, count, visit)                                                 \
    for (index_t walked = 0, in_run; walked < count; walked += in_run) {                    \
        const index_t row = (geometry)->axis[RANK - 1].size.value, next = (first) + walked; \
        const Position start = locate(geometry, RANK, next);                                \
        in_run = RANK == 1 ? count - walked : smaller(count - walked, row - next % row);    \
        in_run = run_length(geometry, start, in_run OPERANDS);                              \
        RUN(geometry, start, in_run, visit)                                                 \
    }
