// As lu_strip.cl, for a strip so short that each item can hold its ROWS rows in registers. No step
// then waits for global memory. Rows stay with their items, and a swap changes only their `place`.
#include "linalg/blocked/pivot.cl"

#define EACH_ROW(r) UNROLL for (int r = 0; r < ROWS; r++)
#define NOWHERE -1

// What has become of the first STRIP rows.
typedef struct {
    value_t values[STRIP][STRIP];
    int came_from[STRIP], went_to[STRIP];
} Top;

// Repeats the swaps in another column of the panel. To the right of the strip, it also completes U.
INLINE void follow(__global value_t *column, __local const Top *top, int width, bool is_right) {
    value_t u[STRIP], lowered[STRIP];
    EACH_COLUMN(i) if (i < width) {
        u[i] = column[top->came_from[i]];
        lowered[i] = column[i];
    }
    if (is_right) EACH_COLUMN(i) EACH_COLUMN(k) if (k < i)
        u[i] = minus_product(u[i], top->values[i][k], u[k]);
    EACH_COLUMN(i) if (i < width) {
        column[i] = u[i];
        if (top->went_to[i] >= width) column[top->went_to[i]] = lowered[i];
    }
}

__kernel void lu_short_strip(__global value_t *a, View panel, __global int *distances,
                             long first_distance, int first) {
    __local Candidate of_items[MAX_ITEMS], of_fans[FAN];
    __local Top top;
    const long stride = panel.column_stride;
    const int rows = panel.rows - first, columns = panel.columns - first;
    const int width = min(STRIP, columns);
    __global value_t *strip = a + panel.offset + first + first * stride;

    value_t x[ROWS][STRIP];
    int place[ROWS];
    EACH_ROW(r) {
        const int i = ITEM + r * ITEMS;
        place[r] = i < rows ? i : NOWHERE;
        EACH_COLUMN(k) x[r][k] = i < rows && k < width ? strip[i + k * stride] : from_real(0);
    }

    // Beyond `width`, the steps change nothing, but still pass their barriers.
    EACH_COLUMN(j) {
        Candidate best = {-1, j};
        EACH_ROW(r) if (place[r] >= j) best = better(best, candidate_of(x[r][j], place[r]));
        const int chosen = best_row(best, of_items, of_fans);
        if (j < width) {
            if (ITEM == 0) distances[first_distance + first + j] = chosen - j;
            EACH_ROW(r) {
                if (place[r] == chosen) {
                    EACH_COLUMN(k) top.values[j][k] = x[r][k];
                    top.came_from[j] = ITEM + r * ITEMS;
                }
                place[r] = place[r] == chosen ? j : place[r] == j ? chosen : place[r];
            }
        }
        SYNCHRONISE;
        if (j < width) {
            const value_t pivot = nonzero(top.values[j][j]);
            const Divisor divisor = divisor_of(pivot);
            EACH_ROW(r) if (place[r] > j) {
                x[r][j] = multiplier_of(x[r][j], pivot, divisor);
                EACH_COLUMN(k) if (k > j)
                    x[r][k] = minus_product(x[r][k], x[r][j], top.values[j][k]);
            }
        }
    }

    EACH_ROW(r) if (place[r] != NOWHERE) {
        if (ITEM + r * ITEMS < width) top.went_to[ITEM + r * ITEMS] = place[r];
        EACH_COLUMN(k) if (k < width) strip[place[r] + k * stride] = x[r][k];
    }
    SYNCHRONISE;
    for (int k = ITEM - first; k < columns; k += ITEMS)
        if (k < 0 || k >= width) follow(strip + k * stride, &top, width, k >= width);
}
