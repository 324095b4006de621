// What the products of a sparse matrix and a dense operand share.
//
// The order of every sum follows from the places of the entries alone, so each run gives the same
// bits.
#pragma once
#include "sparse/tiles.cl"
#include "sparse/values.cl"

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
