// A filter whose window is too large to stage, or has too many axes. It reads an image that has
// been padded already, in which `starts` has the place of each result's window.
#include "math/types.cl"

typedef long index_t;
typedef long offset_t;
typedef VALUE Pack;
typedef __global const JOIN(WORKING, _t) *Values;
#define LOAD_PACK(from) to_value(*(from))
#include "ndimage/reducers.cl"

typedef struct {
    long first_group, count, taps, option;
} Work;

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void filter_padded(const Work work, __global const offset_t *restrict table,
                   __global const Weight *restrict padded, __global const long *restrict starts,
                   __global Result *restrict results) {
    const long group = work.first_group + get_group_id(0);
    const long first = group * (PACKS * GROUP_SIZE) + get_local_id(0);
    if (first >= work.count) return;
    const Taps taps = {work.taps, work.option};
    offset_t places[PACKS];
    Pack reduced[PACKS];
    EACH_PACK places[e] = starts[min(first + e * GROUP_SIZE, work.count - 1)];
    reduce_windows(reduced, padded, places, table, taps);
    EACH_PACK if (first + e * GROUP_SIZE < work.count)
        results[first + e * GROUP_SIZE] = to_result(reduced[e]);
}
