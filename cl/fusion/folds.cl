// `roll` and `pad` as index arithmetic.
//
// Their view runs past the ends of an axis of `size` elements, by at most one period. A fold says
// how many steps along that axis bring a coordinate back into range; inside, that is 0.
#pragma once
#include "math/types.cl"

INLINE index_t fold_wrap_i64(const index_t at, const index_t size) {
    return at < 0 ? size : at >= size ? -size : 0;
}

INLINE index_t fold_edge_i64(const index_t at, const index_t size) {
    return at < 0 ? -at : at >= size ? size - 1 - at : 0;
}

INLINE index_t fold_reflect_i64(const index_t at, const index_t size) {
    return 2 * fold_edge_i64(at, size);
}

INLINE index_t fold_symmetric_i64(const index_t at, const index_t size) {
    return fold_reflect_i64(at, size) + (at < 0 ? -1 : at >= size ? 1 : 0);
}

INLINE index_t shift_i64(const index_t offset, const index_t fold, const index_t stride) {
    return offset + fold * stride;
}

#define ENDLESS (1 << 30)

// For how many elements a fold stays as it is, if the coordinate moves by `step` for each.
// Outside the range, only a wrap is the same for neighbours.
INLINE index_t steady_for(const bool wraps, index_t at, const index_t size, index_t step) {
    if (step == 0) return ENDLESS;
    if (step < 0) at = size - 1 - at, step = -step;
    if (!wraps && (at < 0 || at >= size)) return 1;
    return at >= size ? ENDLESS : ((at < 0 ? 0 : size) - at + step - 1) / step;
}
