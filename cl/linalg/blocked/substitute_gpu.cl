// Forward substitution: replaces b by the solution of l x = b, for a lower triangle of no more rows
// than the group has items. A group takes SIDES columns of b, and each item holds one row of them.
#include "linalg/blocked/common.cl"

#define AHEAD 8  // Columns of the triangle that are loaded together, since each step waits for one.
#define EACH_SIDE(s) UNROLL for (int s = 0; s < SIDES; s++)

__kernel void substitute(__global const value_t *l, View triangle, __global value_t *b, View right,
                         int has_unit_diagonal) {
    __local value_t solved[2][SIDES];
    const int row = ITEM, size = triangle.rows;
    const long first_side = get_group_id(0) * SIDES;
    const int sides = row < size ? min((long)SIDES, right.columns - first_side) : 0;
    l += triangle.offset + row * triangle.row_stride;
    b += right.offset + row * right.row_stride + first_side * right.column_stride;

    value_t x[SIDES];
    EACH_SIDE(s) x[s] = s < sides ? b[s * right.column_stride] : from_real(0);
    const bool divides = sides && !has_unit_diagonal;
    const Divisor diagonal = divisor_of(divides ? l[row * triangle.column_stride] : from_real(1));

    for (int first = 0; first < size; first += AHEAD) {
        value_t factors[AHEAD];
        UNROLL for (int k = 0; k < AHEAD; k++)
            factors[k] = sides && first + k < row ? l[(first + k) * triangle.column_stride]
                                                  : from_real(0);
        UNROLL for (int k = 0; k < AHEAD; k++) {
            if (row == first + k) {
                if (divides) EACH_SIDE(s) x[s] = divided(x[s], diagonal);
                EACH_SIDE(s) solved[k % 2][s] = x[s];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (sides && row > first + k)
                EACH_SIDE(s) x[s] = minus_product(x[s], factors[k], solved[k % 2][s]);
        }
    }
    EACH_SIDE(s) if (s < sides) b[s * right.column_stride] = x[s];
}
