// On a GPU, the tile is staged in local memory, and neighbouring items take neighbouring results.
#include "ndimage/tiles.cl"

typedef VALUE Pack;
typedef __local const VALUE *Values;
#define LOAD_PACK(from) (*(from))
#include "ndimage/reducers.cl"

#define LOADS 4  // That an item has in flight.
#define EACH_LOAD UNROLLED for (int e = 0; e < LOADS; e++)
#define OVER(n, inverse) ((int)mul_hi(2 * (uint)(n), (uint)(inverse)))

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void filter(FILTER_PARAMETERS) {
    __local VALUE staged[ROOM];
    const Work work = PASSED_WORK;
    const Corner corner = find_corner(&work, &tiling);
    const Taps taps = {tiling.taps, tiling.option};
    const Weight fill = FILL(WEIGHTS_IN(table, taps));
    const int item = get_local_id(0), total = tiling.staged[0] * tiling.staged[1] * tiling.pitch;

    for (int first = item; first < total; first += LOADS * GROUP_SIZE) {
        Inputs in[LOADS];
        int is_constant[LOADS];
        EACH_LOAD {
            const int i = min(first + e * GROUP_SIZE, total - 1);
            const int line = OVER(i, tiling.inverse[1]), z = OVER(line, tiling.inverse[0]);
            const index_t row = source_row(&work, &tiling, &corner, z, line - z * tiling.staged[1]);
            const index_t x = corner.at[2] + tiling.first[2] + i - line * tiling.pitch;
            const index_t column = source_column(&work, &tiling, x);
            is_constant[e] = (row | column) < 0;
            fetch(&in[e], locate(&work.geometry, RANK, is_constant[e] ? 0 : row + column) OPERANDS);
        }
        EACH_LOAD {
            const Weight value = evaluate(&in[e], false OPERANDS).reduced;
            const int i = first + e * GROUP_SIZE;
            if (i < total) staged[i] = to_value(is_constant[e] ? fill : value);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int plane_shift = tiling.shift[1] + tiling.shift[2], count = 1 << (tiling.shift[0] + plane_shift);
#define Z(i) ((i) >> plane_shift)
#define Y(i) (((i) >> tiling.shift[2]) & ((1 << tiling.shift[1]) - 1))
#define X(i) ((i) & ((1 << tiling.shift[2]) - 1))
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
            if (i < count && corner.at[0] + Z(i) < work.count[0] &&
                corner.at[1] + Y(i) < work.count[1] && corner.at[2] + X(i) < work.count[2])
                results[result_row(&work, &corner, Z(i), Y(i)) + X(i)] = to_result(reduced[e]);
        }
    }
}
