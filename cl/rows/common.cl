// An expression that reduces rows and goes on with their totals, as softmax does.
//
// A row is walked once for each reduction, and once more to store the results; after the first
// walk it is in the nearest cache. Each walk evaluates the whole expression, of which the compiler
// keeps what that walk needs. The order of each sum is that of cl/reduction for the same row.
//
// ROWS(X)  X(number, dtype, combine, identity) for each reduction, in an order in which each needs
//          only earlier totals. It combines `out.term<number>`, and gives `in.total<number>`.
#pragma once
#include "fusion/expression.cl"

typedef struct {
    Geometry geometry;
    index_t rows, length;
    index_t stored_columns;  // The length, or 1 if the results are totals.
    index_t lanes;           // Accumulators for a row.
    index_t rows_each;       // For a group.
} Work;
