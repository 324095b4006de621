// On a GPU, the tile is staged in local memory, and neighbouring items take neighbouring results.
#include "ndimage/tiles.cl"

typedef VALUE Pack;
typedef __local const VALUE *Values;
#define LOAD_PACK(from) (*(from))
#include "ndimage/reducers.cl"

#define LOADS 6  // That an item has in flight.
#define EACH_LOAD UNROLLED for (int e = 0; e < LOADS; e++)
#define OVER(n, inverse) ((int)mul_hi(2 * (uint)(n), (uint)(inverse)))

// The number of the element that a tile stages first, or -1 if the tile meets the boundary.
INLINE index_t first_element(const Work *work, const Tiling *tiling, const Corner *corner) {
    index_t element = corner->image;
    UNROLLED for (int d = 0; d < 3; d++) {
        const index_t at = corner->at[d] + tiling->first[d];
        if (at < 0 || at + tiling->staged[d] > work->size[d]) return -1;
        element = element * work->size[d] + at;
    }
    return element;
}

// The number of the element that is staged in place `i`, or -1 for the constant.
INLINE index_t source(const Work *work, const Tiling *tiling, const Corner *corner,
                      const index_t first, const int i) {
    const int line = OVER(i, tiling->inverse[1]), x = i - line * tiling->pitch;
    const int z = OVER(line, tiling->inverse[0]), y = line - z * tiling->staged[1];
    if (first >= 0) return first + (z * work->size[1] + y) * work->size[2] + x;
    const index_t row = source_row(work, tiling, corner, z, y);
    const index_t column = source_column(work, tiling, corner->at[2] + tiling->first[2] + x);
    return (row | column) < 0 ? -1 : row + column;
}

// The coordinates of a tile's i-th result.
#define Z(i) ((i) >> (tiling.shift[1] + tiling.shift[2]))
#define Y(i) (((i) >> tiling.shift[2]) & ((1 << tiling.shift[1]) - 1))
#define X(i) ((i) & ((1 << tiling.shift[2]) - 1))

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void filter(FILTER_PARAMETERS) {
    __local VALUE staged[ROOM];
    const Work work = PASSED_WORK;
    const Corner corner = find_corner(&work, &tiling);
    const Taps taps = {tiling.taps, tiling.option};
    const Weight fill = FILL(WEIGHTS_IN(table, taps));
    const int item = get_local_id(0), total = tiling.staged[0] * tiling.staged[1] * tiling.pitch;

    const index_t origin = first_element(&work, &tiling, &corner);
    for (int first = item; first < total; first += LOADS * GROUP_SIZE) {
        Inputs in[LOADS];
        index_t elements[LOADS];
        EACH_LOAD {
            const int i = min(first + e * GROUP_SIZE, total - 1);
            elements[e] = source(&work, &tiling, &corner, origin, i);
        }
        EACH_LOAD fetch(&in[e], locate(&work.geometry, RANK, GREATER(elements[e], 0)) OPERANDS);
        EACH_LOAD {
            const Weight value = evaluate(&in[e], false OPERANDS).reduced;
            const int i = first + e * GROUP_SIZE;
            if (i < total) staged[i] = to_value(elements[e] < 0 ? fill : value);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int count = 1 << (tiling.shift[0] + tiling.shift[1] + tiling.shift[2]);
    int wanted[3];
    UNROLLED for (int d = 0; d < 3; d++) wanted[d] = results_along(&work, &tiling, &corner, d);
    __global Result *const tile = results + result_row(&work, &corner, 0, 0);
    for (int first = item; first < count; first += PACKS * GROUP_SIZE) {
        offset_t places[PACKS];
        Pack reduced[PACKS];
        EACH_PACK {
            const int i = (first + e * GROUP_SIZE) & (count - 1);
            places[e] = (Z(i) * tiling.staged[1] + Y(i)) * tiling.pitch + X(i);
        }
        reduce_windows(reduced, staged, places, table, taps);
        EACH_PACK {
            const int i = first + e * GROUP_SIZE;
            const long place = (long)(Z(i) * work.count[1] + Y(i)) * work.count[2] + X(i);
            if ((Z(i) < wanted[0]) & (Y(i) < wanted[1]) & (X(i) < wanted[2]))
                tile[place] = to_result(reduced[e]);
        }
    }
}
