// On a CPU, a group is one item. It stages the tile on its stack, and keeps a batch of neighbouring
// results in vector registers while it goes through the taps.
#include "ndimage/tiles.cl"
#include "fusion/cpu_run.cl"

#if LANES > 1
typedef JOIN(VALUE, LANES) Pack;
#else
typedef VALUE Pack;
#endif
typedef Pack __attribute__((aligned(sizeof(VALUE)))) Unaligned;
typedef const VALUE *Values;
#define LOAD_PACK(from) (*(const Unaligned *)(from))
#include "ndimage/reducers.cl"

#define AT_ONCE (PACKS * LANES)

// The columns from `first` on of the row that starts at element `row`.
INLINE void stage_row(VALUE *restrict line, const int width, const Work *work, const Tiling *tiling,
                      const index_t row, const index_t first, const VALUE fill OPERAND_PARAMETERS) {
    for (index_t x = 0, count; x < width; x += count) {
        const index_t column = row < 0 ? -1 : source_column(work, tiling, first + x);
        const bool is_inside = column >= 0 && column == first + x;
        count = is_inside ? smaller(width - x, work->size[2] - column) : 1;
        if (column < 0) {
            line[x] = fill;
        } else if (column >= first && column < first + x) {  // It has been staged already.
            line[x] = line[column - first];
        } else {
            const index_t element = row + column;
#define STAGE(i, out) line[x + walked + i] = to_value(out.reduced)
            WALK(&work->geometry, element, count, STAGE)
        }
    }
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void filter(FILTER_PARAMETERS) {
    VALUE staged[ROOM + AT_ONCE] __attribute__((aligned(64)));
    const Work work = PASSED_WORK;
    const Corner corner = find_corner(&work, &tiling);
    const Taps taps = {tiling.taps, tiling.option};
    const VALUE fill = to_value(FILL(WEIGHTS_IN(table, taps)));
    int count[3], needed[3];
    UNROLLED for (int d = 0; d < 3; d++) {
        count[d] = results_along(&work, &tiling, &corner, d);
        needed[d] = tiling.staged[d] - (1 << tiling.shift[d]) + count[d];
    }

    // The last batch of a row reads past its end. Stale bits there could be slow subnormals.
    const int spare = (AT_ONCE - count[2] % AT_ONCE) % AT_ONCE;
    const index_t left = corner.at[2] + tiling.first[2];
    for (int z = 0; z < needed[0]; z++)
        for (int y = 0; y < needed[1]; y++) {
            VALUE *const line = staged + (z * tiling.staged[1] + y) * tiling.pitch;
            const index_t row = source_row(&work, &tiling, &corner, z, y);
            stage_row(line, needed[2], &work, &tiling, row, left, fill OPERANDS);
            for (int i = 0; i < spare; i++) line[needed[2] + i] = 0;
        }

    offset_t places[PACKS];
    EACH_PACK places[e] = e * LANES;
    for (int z = 0; z < count[0]; z++)
        for (int y = 0; y < count[1]; y++) {
            const Values line = staged + (z * tiling.staged[1] + y) * tiling.pitch;
            __global Result *const row = results + result_row(&work, &corner, z, y);
            for (int x = 0; x < count[2]; x += AT_ONCE) {
                Pack reduced[PACKS];
                reduce_windows(reduced, line + x, places, table, taps);
                VALUE lanes[AT_ONCE];
                EACH_PACK *(Unaligned *)(lanes + e * LANES) = reduced[e];
                const int wanted = smaller(AT_ONCE, count[2] - x);
                if (wanted == AT_ONCE) {
                    for (int i = 0; i < AT_ONCE; i++) row[x + i] = to_result(lanes[i]);
                } else {
                    for (int i = 0; i < wanted; i++) row[x + i] = to_result(lanes[i]);
                }
            }
        }
}
