// An elementwise expression that reads neighbouring rows, on a GPU. An item takes PER_ITEM
// elements of one column, so the rows that they share come from the nearest cache.
#include "fusion/expression.cl"

typedef struct {
    Geometry geometry;
    index_t items;
    Divisor bands;  // Of PER_ITEM rows, in each plane.
} Work;

#define EACH_ELEMENT _Pragma("unroll") for (int e = 0; e < PER_ITEM; e++)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void elementwise(WORK_PARAMETER OPERAND_PARAMETERS) {
    const Work work = PASSED_WORK;
    const Geometry *geometry = &work.geometry;
    const Axis *down = &geometry->axis[RANK - 2], *across = &geometry->axis[RANK - 1];
    const index_t item = (index_t)get_group_id(0) * GROUP_SIZE + (index_t)get_local_id(0);
    if (item >= work.items) return;

    const index_t band = quotient(item, across->size);
    const index_t plane = RANK == 2 ? 0 : quotient(band, work.bands);
    const index_t row = (band - plane * work.bands.value) * PER_ITEM;
    const index_t column = item - band * across->size.value;
    const Position top = move_inner(locate(geometry, RANK - 2, plane), geometry, column);

    // Rows past the end repeat the last one, so that no load needs a branch.
    const index_t last = down->size.value - 1;
    Inputs in[PER_ITEM];
    EACH_ELEMENT fetch(&in[e], move(top, down, min(row + e, last)) OPERANDS);
    EACH_ELEMENT {
        if (row + e <= last) EVALUATE_AND_STORE(&in[e], move(top, down, row + e))
    }
}
