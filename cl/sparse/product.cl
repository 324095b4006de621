// What the products of a sparse matrix and a dense operand share.
//
//   ENTRY   the type of the matrix's entries, which are converted as they are read
//   VALUE   the type of the operand and the result. Integers wrap around, so they run as unsigned.
//   PART    the type in which values, or the parts of complex ones, are multiplied
//   IS_BOOL, IS_COMPLEX, HAS_COMPLEX_ENTRIES
//
// The order of every sum follows from the places of the entries alone, so each run gives the same
// bits.
#pragma once
#include "sparse/tiles.cl"

typedef ENTRY entry_t;
typedef VALUE value_t;

typedef struct {
    long first_group;
    long columns;      // Of the operand and the result, which are in C order.
    long lanes;        // How many neighbouring columns a group takes.
    long data_offset;  // Of the first entry in its buffer.
    long x_offset;     // Of the operand in its buffer.
} Product;

// `carries` has a row for each cut.
#define PRODUCT_PARAMETERS                                                               \
    Product p, __global const Cut *restrict cuts, __global const index_t *restrict indptr, \
        __global const index_t *restrict indices, __global const entry_t *restrict data, \
        __global const value_t *restrict x, __global value_t *restrict y,                \
        __global value_t *restrict carries

// With WITH_DOT, a product with a vector also leaves each tile's share of vdot(x, y) in `dots`.
#if WITH_DOT
#define DOTS_PARAMETER , __global value_t *restrict dots
#else
#define DOTS_PARAMETER
#endif

#define ZERO ((value_t)(0))

INLINE value_t plus(value_t a, value_t b) {
#if IS_BOOL
    return a | b;
#else
    return a + b;
#endif
}

INLINE value_t times(entry_t a, value_t b) {
#if HAS_COMPLEX_ENTRIES
    return (value_t)((PART)a.x * b.x - (PART)a.y * b.y, (PART)a.x * b.y + (PART)a.y * b.x);
#else
    return (PART)a * b;
#endif
}

INLINE value_t conjugate_times(value_t a, value_t b) {
#if IS_COMPLEX
    return (value_t)(a.x * b.x + a.y * b.y, a.x * b.y - a.y * b.x);
#else
    return (PART)a * b;
#endif
}
