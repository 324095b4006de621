// Eliminates STRIP columns of a panel with contiguous columns, with partial pivoting. It runs as
// one group, because every column needs a search of all rows.
//
//           first  first + STRIP
//         +---+-----+---------+       Rows are swapped across the whole panel. The strip's rows
//         |   |     |         |       of U are completed here, and lu_update.cl then subtracts
//   first |   +-----+---------+       L times them from the rest.
//         |   | L\U |    U    |
//         |   +-----+---------+
//         |   |  L  |  rest   |
#include "linalg/blocked/pivot.cl"

// Rows that an item loads before it stores any, so that their latencies overlap.
#define BATCH (CPU_KERNELS ? 1 : 32 / (int)sizeof(value_t))

// Turns column `j` of the strip into multipliers, subtracts the pivot row from the rows below it,
// and returns the item's candidate for the next pivot.
INLINE Candidate eliminate(__global value_t *strip, long stride, int rows, int width, int j,
                           __local const value_t *pivot_row) {
    const value_t pivot = nonzero(pivot_row[j]);
    const Divisor divisor = divisor_of(pivot);
    Candidate best = {-1, j + 1};
    for (int top = j + 1 + ITEM; top < rows; top += BATCH * ITEMS) {
        value_t leading[BATCH], x[BATCH][STRIP];
        UNROLL for (int b = 0; b < BATCH; b++) {
            const int i = top + b * ITEMS < rows ? top + b * ITEMS : top;
            leading[b] = strip[i + j * stride];
            EACH_COLUMN(k) if (k > j && k < width) x[b][k] = strip[i + k * stride];
        }
        UNROLL for (int b = 0; b < BATCH; b++) {
            const int i = top + b * ITEMS;
            if (i >= rows) continue;
            const value_t multiplier = multiplier_of(leading[b], pivot, divisor);
            strip[i + j * stride] = multiplier;
            EACH_COLUMN(k) if (k > j && k < width) {
                const value_t rest = minus_product(x[b][k], multiplier, pivot_row[k]);
                strip[i + k * stride] = rest;
                if (k == j + 1) best = better(best, candidate_of(rest, i));
            }
        }
    }
    return best;
}

INLINE void complete_rows_of_u(__global value_t *strip, long stride, int columns) {
    for (int column = STRIP + ITEM; column < columns; column += ITEMS) {
        value_t u[STRIP];
        EACH_COLUMN(i) u[i] = strip[i + column * stride];
        EACH_COLUMN(i) EACH_COLUMN(k) if (k < i)
            u[i] = minus_product(u[i], strip[i + k * stride], u[k]);
        EACH_COLUMN(i) strip[i + column * stride] = u[i];
    }
}

// `distances[j]` becomes how far below row j of the panel the row was that replaced it.
__kernel void lu_strip(__global value_t *a, View panel, __global int *distances,
                       long first_distance, int first) {
    __local Candidate of_items[MAX_ITEMS], of_fans[FAN];
    __local value_t pivot_row[STRIP];
    const long stride = panel.column_stride;
    const int rows = panel.rows - first, columns = panel.columns - first;
    const int width = min(STRIP, columns);
    __global value_t *strip = a + panel.offset + first + first * stride;

    Candidate best = {-1, 0};
    for (int i = ITEM; i < rows; i += ITEMS) best = better(best, candidate_of(strip[i], i));
    for (int j = 0; j < width; j++) {
        const int chosen = best_row(best, of_items, of_fans);
        if (ITEM == 0) distances[first_distance + first + j] = chosen - j;
        for (int k = ITEM - first; k < columns; k += ITEMS) {
            const value_t raised = strip[chosen + k * stride], lowered = strip[j + k * stride];
            strip[chosen + k * stride] = lowered;
            strip[j + k * stride] = raised;
            if (k >= 0 && k < width) pivot_row[k] = raised;
        }
        SYNCHRONISE;
        best = eliminate(strip, stride, rows, width, j, pivot_row);
    }
    SYNCHRONISE;
    complete_rows_of_u(strip, stride, columns);
}
