// Replaces each matrix of a stack by its lower Cholesky factor. The upper triangle is not read.
#include "linalg/team.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void linalg_cholesky(const Work work, __global NUM *stack, __global char *are_definite) {
    const int n = work.size;
    for (long turn = 0; turn < TURNS(work); turn++) {
        const Team team = team_of(work, turn);
        __global NUM *a = stack + team.task * n * n;
        int is_definite = 1;

        for (int k = 0; k < n; k++) {
            WAIT_FOR_TEAM();
            if (is_leader(team)) {
                const REAL square = real_part(a[k * n + k]);
                is_definite &= !(square <= 0);
                a[k * n + k] = from_real(REAL_FN(sqrt)(square));
            }
            WAIT_FOR_TEAM();
            // The update runs along rows, so row k holds a copy of column k meanwhile.
            EACH(i, k + 1, n) {
                const NUM entry = a[i * n + k] / real_part(a[k * n + k]);
                a[i * n + k] = entry;
                a[k * n + i] = FN(conjugate)(entry);
            }
            WAIT_FOR_TEAM();
            EACH_ROW(i, k + 1, n)
                subtract_multiple(team, a + i * n, a[i * n + k], a + k * n, k + 1, i + 1);
        }
        EACH_ROW(i, 0, n) EACH_COLUMN(j, i + 1, n) a[i * n + j] = from_real(0);
        if (is_leader(team)) are_definite[team.task] = is_definite;
    }
}
