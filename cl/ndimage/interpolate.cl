// Evaluates a tensor-product B-spline at a point for each result. The points are an affine function
// of the results' indices, or come from an array.
//
// AXES, RESULT_AXES  of the image, and of the results, which have at least two
// ORDER              of the spline
// SPLINE_AXES        a bit for each axis that is interpolated. Along others the points are whole.
// IMAGE, WORKING, RESULT  the codes of the dtypes of the coefficients, the sum and the result
// COORDINATE         that in which points are worked out: f64 wherever there is one
// POINTS             that of the array of points, if there is one
// LOWEST, HIGHEST    the range of an integer result
// INDEX              int or long
// RUN                how many neighbouring results an item has
// TERMS              how many knots a point has
#include "math/casts.cl"

typedef INDEX index_t;
#include "ndimage/boundary.cl"

typedef JOIN(WORKING, _t) Real;
typedef JOIN(COORDINATE, _t) Coordinate;

// Besides the boundaries of a filter, which extend the grid of pixels, SciPy has two modes that
// act on the point: outside the centres of the outermost pixels it has the constant, or wraps.
#define CLIPPED 5
#define OVERLAPPED_WRAP 6

typedef struct {
    long offset, size[AXES], stride[AXES];
    long count[RESULT_AXES], total;
    long mode, padding;
    long across, shift;  // Groups along the last axis, each of them 1 << shift items wide.
} Work;

// A point is the sum of (index + before) * matrix, plus after.
typedef struct {
    Coordinate fill, before[RESULT_AXES], after[AXES], matrix[AXES][RESULT_AXES];
} Mapping;

#define EACH_AXIS UNROLLED for (int d = 0; d < AXES; d++)
#define IS_SPLINE(d) ((SPLINE_AXES >> (d)) & 1)
#define KNOTS(d) (IS_SPLINE(d) ? ORDER + 1 : 1)

// Brings a point near the image, where the knots' own boundary does the rest.
INLINE Coordinate brought_near(Coordinate x, const index_t size, const int mode) {
    if (mode == CONSTANT || mode == NEAREST)
        return x < -ORDER - 1 ? -ORDER - 1 : x > size + ORDER ? size + ORDER : x;
    if (size == 1) return 0;
    const bool reflects = mode == REFLECT || mode == MIRROR;
    const Coordinate length = size - (mode == MIRROR || mode == OVERLAPPED_WRAP);
    const Coordinate period = reflects ? 2 * length : length;
    const bool is_before = x < 0;
    x = fmod(x, period);
    if (!reflects) return is_before ? x + period : x;
    // Reflecting the point, and not only its knots, decides which way order 0 breaks a tie.
    if (is_before && mode == MIRROR) return x <= 1 - size ? x + period : -x;
    if (is_before) return x < -size ? x + period : -x - 1;
    return x >= size ? period - x - (mode == REFLECT) : x;
}

// The ORDER + 1 B-splines that are not zero at `x`, between two knots, by de Boor's recurrence.
INLINE void spline_weights(Real *weights, const Real x) {
    weights[0] = 1;
    UNROLLED for (int degree = 1; degree <= ORDER; degree++) {
        Real carried = 0;
        UNROLLED for (int k = 0; k < ORDER; k++) if (k < degree) {
            const Real part = weights[k] * ((Real)1 / degree);
            weights[k] = carried + (k + 1 - x) * part;
            carried = (x + (degree - 1 - k)) * part;
        }
        weights[degree] = ORDER == 1 ? 1 - weights[0] : carried;
    }
}

INLINE Real value_at(const Coordinate *point, const Work *work, const Real fill,
                     __global const JOIN(IMAGE, _stored) *image) {
    const int mode = work->mode, boundary = mode > MIRROR ? MIRROR : mode;
    Real weights[AXES][ORDER + 1];
    index_t knots[AXES][ORDER + 1];  // Their offsets.
    int constants[AXES];             // A bit for each knot that is the constant.
    bool meets_constant = false;
    EACH_AXIS {
        const index_t size = work->size[d], stride = work->stride[d];
        Coordinate x = point[d] + (IS_SPLINE(d) ? (int)work->padding : 0);
        if (!(x >= 0 && x <= size - 1)) {
            if (mode == CLIPPED) return fill;
            x = brought_near(x, size, mode);
            if (x != x) return fill;
        }
        if (ORDER % 2 == 0) x += (Coordinate)0.5f;
        index_t first = (index_t)x;
        first -= first > x;
        if (IS_SPLINE(d)) {
            spline_weights(weights[d], x - first);
            first -= ORDER / 2;
        }
        constants[d] = 0;
        if (first >= 0 && first + KNOTS(d) <= size) {
            UNROLLED for (int k = 0; k <= ORDER; k++) knots[d][k] = (first + k) * stride;
        } else {
            UNROLLED for (int k = 0; k <= ORDER; k++) {
                const index_t knot = extended(first + k, size, boundary);
                constants[d] |= (knot < 0) << k;
                knots[d][k] = knot < 0 ? 0 : knot * stride;
            }
            meets_constant |= constants[d] != 0;
        }
    }

    // One loop goes through the knots of all axes, in SciPy's order.
    Real sum = 0;
#if TERMS <= 64
    UNROLLED
#endif
    for (int term = 0; term < TERMS; term++) {
        int k[AXES], rest = term, is_constant = 0;
        index_t offset = work->offset;
        UNROLLED for (int d = AXES - 1; d >= 0; d--) {
            k[d] = rest % KNOTS(d), rest /= KNOTS(d);
            offset += knots[d][k[d]];
            is_constant |= constants[d] >> k[d];
        }
        Real value = JOIN(load_, IMAGE)(image[offset]);
        if (meets_constant && (is_constant & 1)) value = fill;
        EACH_AXIS if (ORDER && IS_SPLINE(d)) value *= weights[d][k[d]];
        sum += value;
    }
    return sum;
}

// An integer is rounded, with halves away from zero, and clipped to its range.
INLINE JOIN(RESULT, _stored) to_result(Real x) {
#ifdef HIGHEST
    x += x > 0 ? 0.5f : -0.5f;
    return x >= (Real)HIGHEST ? HIGHEST : x <= (Real)LOWEST ? LOWEST : JOIN(cast_, RESULT)(x);
#else
    return JOIN(store_, RESULT)(RESULT_IS_BOOL ? cast_u8(x) != 0 : JOIN(cast_, RESULT)(x));
#endif
}

// A group is a patch of rows and columns, whose points stay close together under a rotation.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void interpolate(const Work work, __global const Mapping *restrict mapping,
                 __global const JOIN(IMAGE, _stored) *restrict image,
#ifdef POINTS
                 __global const JOIN(POINTS, _stored) *restrict points,
#endif
                 __global JOIN(RESULT, _stored) *restrict results) {
    const index_t width = work.count[RESULT_AXES - 1], group = get_group_id(0);
    const index_t down = group / (index_t)work.across, across = group - down * (index_t)work.across;
    const int item = get_local_id(0), shift = work.shift;
    const index_t row = down * (GROUP_SIZE >> shift) + (item >> shift);
    const index_t first = ((across << shift) + (item & ((1 << shift) - 1))) * RUN;
    if ((long)row * width >= work.total) return;

    Coordinate point[AXES], of_row[AXES];
#ifndef POINTS
    index_t index[RESULT_AXES], rest = row;
    UNROLLED for (int r = RESULT_AXES - 2; r >= 0; r--) {
        index[r] = r ? rest % (index_t)work.count[r] : rest;
        if (r) rest /= (index_t)work.count[r];
    }
    EACH_AXIS {
        of_row[d] = mapping->after[d];
        UNROLLED for (int r = 0; r < RESULT_AXES - 1; r++)
            of_row[d] += (index[r] + mapping->before[r]) * mapping->matrix[d][r];
    }
#endif
    for (index_t x = first; x < first + RUN && x < width; x++) {
        const index_t at = row * width + x;
#ifdef POINTS
        EACH_AXIS point[d] = JOIN(load_, POINTS)(points[d * work.total + at]);
#else
        const Coordinate column = x + mapping->before[RESULT_AXES - 1];
        EACH_AXIS point[d] = of_row[d] + column * mapping->matrix[d][RESULT_AXES - 1];
#endif
        results[at] = to_result(value_at(point, &work, mapping->fill, image));
    }
}
