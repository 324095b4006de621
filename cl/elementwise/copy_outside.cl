// Copies the elements of a buffer that lie outside a region, such as the border of a grid.
//
// The region's axes are nested, outermost first: one step of an axis spans all the inner ones.
//
// WORD      a type of the size of one element
// MAX_RANK  room for axes
// PER_ITEM  consecutive elements that a work-item copies

typedef struct {
    long size, stride;
    long holes;  // Elements of one step that are not in the region.
} Axis;

typedef struct {
    long count;  // Of the elements outside.
    long offset;
    long rank;
    Axis axis[MAX_RANK];
} Region;

// Where the n-th element outside the region is.
static inline long find_hole(const Region *region, long n) {
    if (n < region->offset) return n;
    n -= region->offset;
    long at = region->offset;
#pragma unroll
    for (int d = 0; d < MAX_RANK; d++) {
        if (d < region->rank) {
            // Whatever follows the last step is counted with it.
            const Axis axis = region->axis[d];
            const long steps = axis.holes ? min(n / axis.holes, axis.size - 1) : axis.size - 1;
            n -= steps * axis.holes;
            at += steps * axis.stride;
        }
    }
    return at + 1 + n;
}

__kernel void copy_outside(const Region region, __global WORD *destination,
                           __global const WORD *source) {
    const long first = get_global_id(0) * PER_ITEM;
    for (long n = first; n < min(first + PER_ITEM, region.count); n++) {
        const long at = find_hole(&region, n);
        destination[at] = source[at];
    }
}
