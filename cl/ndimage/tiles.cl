// A filter around a fused expression. A group evaluates the expression once for a tile of the
// results and the halo that their windows reach, *stages* those values in fast memory with the
// boundary filled in, and then reduces each window there.
//
// The expression is a stack of images with three axes. Along the last, each pixel may have several
// channels side by side, which the boundary moves together.
//
// ROOM  how many values can be staged
#include "fusion/expression.cl"
#include "ndimage/boundary.cl"

typedef int offset_t;

typedef struct {
    Geometry geometry;
    index_t first_group;
    index_t size[3];   // Of an image.
    index_t count[3];  // Of its results.
    index_t tiles[3];
} Work;

typedef struct {
    int first[3];   // Where the window of the first result starts.
    int shift[3];   // A tile has 1 << shift results.
    int staged[3];  // The same with the halo.
    int pitch;      // From one staged row to the next.
    int inverse[2];  // 2^31 over the staged rows of a plane, and over the pitch, rounded up.
    int channels, boundary;
    int taps, option;
} Tiling;

typedef struct {
    index_t image, at[3];
} Corner;

#define FILTER_PARAMETERS                                                        \
    WORK_PARAMETER, const Tiling tiling, __global const offset_t *restrict table, \
        __global Result *restrict results OPERAND_PARAMETERS

INLINE Corner find_corner(const Work *work, const Tiling *tiling) {
    Corner corner;
    corner.image = work->first_group + get_group_id(0);
    UNROLLED for (int d = 2; d >= 0; d--) {
        const index_t rest = corner.image / work->tiles[d];
        corner.at[d] = (corner.image - rest * work->tiles[d]) << tiling->shift[d];
        corner.image = rest;
    }
    return corner;
}

// The number of the element that starts a staged row, or -1 if the row is the constant.
INLINE index_t source_row(const Work *work, const Tiling *tiling, const Corner *corner, const int z,
                          const int y) {
    const int boundary = tiling->boundary;
    const index_t plane = extended(corner->at[0] + tiling->first[0] + z, work->size[0], boundary);
    const index_t row = extended(corner->at[1] + tiling->first[1] + y, work->size[1], boundary);
    if ((plane | row) < 0) return -1;
    return ((corner->image * work->size[0] + plane) * work->size[1] + row) * work->size[2];
}

// As `extended`, along a row.
INLINE index_t source_column(const Work *work, const Tiling *tiling, const index_t x) {
    if (x >= 0 && x < work->size[2]) return x;
    const int channels = tiling->channels;
    if (channels == 1) return extended(x, work->size[2], tiling->boundary);
    const index_t pixel = x < 0 ? (x + 1) / channels - 1 : x / channels;
    const index_t source = extended(pixel, work->size[2] / channels, tiling->boundary);
    return source < 0 ? -1 : x + (source - pixel) * channels;
}

// A tile at the far edge is cut short.
INLINE int results_along(const Work *work, const Tiling *tiling, const Corner *corner, int d) {
    const index_t left = work->count[d] - corner->at[d], whole = 1 << tiling->shift[d];
    return left < whole ? left : whole;
}

INLINE long result_row(const Work *work, const Corner *corner, const int z, const int y) {
    const long plane = (long)corner->image * work->count[0] + corner->at[0] + z;
    return (plane * work->count[1] + corner->at[1] + y) * work->count[2] + corner->at[2];
}
