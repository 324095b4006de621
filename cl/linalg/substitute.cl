// Solves L U x = b[order] with the results of lu.cl. A task is a panel of one matrix's columns.
#include "linalg/team.cl"

typedef struct {
    long columns, panel_width, panels;
    long offset, matrix_stride, row_stride, column_stride;  // Of b. The solutions are in C order.
} Sides;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void linalg_substitute(
    const Work work, const Sides sides, __global const NUM *factors, __global const int *orders,
    __global const NUM *right_sides, __global NUM *solutions
) {
    const int n = work.size;
    const long step = sides.columns;
    for (long turn = 0; turn < TURNS(work); turn++) {
        const Team team = team_of(work, turn);
        const long matrix = team.task / sides.panels;
        const long first = (team.task - matrix * sides.panels) * sides.panel_width;
        const int width = min(sides.panel_width, sides.columns - first);
        const long b = sides.offset + matrix * sides.matrix_stride + first * sides.column_stride;
        __global const NUM *lu = factors + matrix * n * n;
        __global NUM *x = solutions + matrix * n * step + first;

        EACH_ROW(i, 0, n) {
            const long row = b + orders[matrix * n + i] * sides.row_stride;
            EACH_COLUMN(j, 0, width) x[i * step + j] = right_sides[row + j * sides.column_stride];
        }
        for (int k = 0; k < n; k++) {
            WAIT_FOR_TEAM();
            EACH_ROW(i, k + 1, n)
                subtract_multiple(team, x + i * step, lu[i * n + k], x + k * step, 0, width);
        }
        for (int k = n - 1; k >= 0; k--) {
            WAIT_FOR_TEAM();
            EACH(j, 0, width) x[k * step + j] = quotient(x[k * step + j], lu[k * n + k]);
            WAIT_FOR_TEAM();
            EACH_ROW(i, 0, k)
                subtract_multiple(team, x + i * step, lu[i * n + k], x + k * step, 0, width);
        }
    }
}
