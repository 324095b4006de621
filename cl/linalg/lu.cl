// Gaussian elimination with partial pivoting, in place, for each matrix of a stack.
//
// U ends on and above the diagonal, and L, whose own diagonal is ones, below it. Row i of their
// product is row order[i] of the matrix. The sign is that permutation's, or 0 if it is singular.
#include "linalg/integers.cl"
#include "linalg/team.cl"

// A NaN wins, so that it reaches the result and is not taken for a singular matrix.
INLINE int pivot_row(__global const NUM *a, int n, int k) {
    int best = k;
    REAL largest = 0;
    for (int i = k; i < n; i++) {
        const REAL size = rough_size(a[i * n + k]);
        if ((size > largest) | (size != size)) best = i, largest = size;
    }
    return best;
}

#define SWAP(type, p, q) { const type kept = p; p = q; q = kept; }

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void linalg_lu(const Work work, __global NUM *stack, __global int *orders, __global char *signs) {
    __local int chosen[GROUP_SIZE];
    const int n = work.size;
    for (long turn = 0; turn < TURNS(work); turn++) {
        const Team team = team_of(work, turn);
        __global NUM *a = stack + team.task * n * n;
        __global int *order = orders + team.task * n;
        const REAL cofactors = is_leader(team) ? cofactor_bound(a, n) : REAL_INFINITY;
        int sign = 1;
        EACH(i, 0, n) order[i] = i;

        for (int k = 0; k < n; k++) {
            WAIT_FOR_TEAM();
            if (is_leader(team)) {
                const int row = chosen[team.slot] = pivot_row(a, n, k);
                sign *= !FN(is_true)(a[row * n + k]) ? 0 : row == k ? 1 : -1;
                SWAP(int, order[k], order[row]);
            }
            WAIT_FOR_TEAM();
            const int other = team.is_busy ? chosen[team.slot] : k;
            EACH(j, 0, other == k ? 0 : n) SWAP(NUM, a[k * n + j], a[other * n + j]);
            WAIT_FOR_TEAM();
            EACH(i, k + 1, n) {
                const NUM pivot = a[k * n + k];
                if (FN(is_true)(pivot)) a[i * n + k] = quotient(a[i * n + k], pivot);
            }
            WAIT_FOR_TEAM();
            EACH_ROW(i, k + 1, n)
                subtract_multiple(team, a + i * n, a[i * n + k], a + k * n, k + 1, n);
        }
        if (is_leader(team)) signs[team.task] = is_provably_singular(a, n, cofactors) ? 0 : sign;
    }
}
