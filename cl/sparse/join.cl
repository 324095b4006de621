// Adds the carries to the results of the rows that lie in several tiles.
//
// A team of `lanes` items, a power of two, takes one column of one such row.
#include "sparse/product.cl"

typedef struct {
    long row;
    long begin, end;  // The range of the cuts that lie in it.
} SplitRow;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void sparse_join(long count, long columns, int lanes, __global const SplitRow *restrict split_rows,
                 __global const value_t *restrict carries, __global value_t *restrict y) {
    __local value_t sums[GROUP_SIZE];
    const int item = get_local_id(0), lane = item % lanes;
    const long team = get_group_id(0) * (GROUP_SIZE / lanes) + item / lanes;
    const long number = team / columns, column = team - number * columns;

    value_t sum = ZERO;
    if (number < count) {
        const long end = split_rows[number].end;
        for (long cut = split_rows[number].begin + lane; cut < end; cut += lanes)
            sum = plus(sum, carries[cut * columns + column]);
    }
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (number < count && lane == 0) {
        for (int other = 1; other < lanes; other++) sum = plus(sum, sums[item + other]);
        const long at = split_rows[number].row * columns + column;
        y[at] = plus(sum, y[at]);
    }
}
