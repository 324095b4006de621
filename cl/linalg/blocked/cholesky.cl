// Factors a diagonal block with contiguous columns, in one group and a column at a time.
// As in NumPy, a pivot that is NaN is no failure: it spreads.
#include "linalg/blocked/common.cl"

__kernel void cholesky_block(__global value_t *a, View view, __global int *has_failed) {
    __local real_t pivot;
    const int size = view.rows;
    const long stride = view.column_stride;
    a += view.offset;

    for (int j = 0; j < size; j++) {
        __global value_t *column = a + j * stride;
        for (int i = j + ITEM; i < size; i += ITEMS) {
            value_t sum = column[i];
            _Pragma("unroll 8") for (int k = 0; k < j; k++)
                sum = minus_product(sum, a[i + k * stride], conjugate(a[j + k * stride]));
            column[i] = sum;
            if (i == j) pivot = real_part(sum);
        }
        SYNCHRONISE;
        if (ITEM == 0 && pivot <= 0) *has_failed = 1;
        const real_t root = sqrt(pivot);
        for (int i = j + ITEM; i < size; i += ITEMS)
            column[i] = i == j ? from_real(root) : column[i] / root;
        SYNCHRONISE;
    }
}
