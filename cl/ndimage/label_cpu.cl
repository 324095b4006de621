// On a CPU, one item has a whole tile, and needs no atomics within it.
#include "ndimage/label.cl"

#define PLAIN_READ(place) (*(place))
INLINE int replace(__global int *place, const int value) {
    const int old = *place;
    *place = value;
    return old;
}
DEFINE_UNION(own, __global, PLAIN_READ, replace)

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void label_tiles(TILE_PARAMETERS) {
    const Tile tile = find_tile(work);
    const int last = tile.columns - 1;
    uchar joins_for[16];
    for (int set = 0; set < 16; set++) joins_for[set] = needed_joins(set, work.in_plane);

    for (int y = 0; y < tile.rows; y++) {
        const int start = tile.first + y * WIDTH, width = WIDTH;
        __global const uchar *const row = image + offset + start;
        // Each pixel first points at the start of its run.
        for (int x = 0, run = -1; x <= last; x++) {
            run = !row[x] ? -1 : run >= 0 && (work.in_plane & LEFT) ? run : start + x;
            parents[start + x] = run;
        }
        if (!y) continue;
        __global const uchar *const above = row - width;
        for (int x = 0, set = above[0] ? UPPER_RIGHT : 0, is_set = 0; x <= last; x++) {
            set = is_set * LEFT | (set >> 1 & (UPPER_LEFT | UPPER));
            set |= x < last && above[x + 1] ? UPPER_RIGHT : 0;
            is_set = row[x] != 0;
            const int joins = joins_for[set] & -is_set;
            if (!joins) continue;
            for (int dx = -1; dx <= 1; dx++)
                if (joins & (UPPER_LEFT << (dx + 1)))
                    own_union(parents, start + x, start + x - width + dx);
        }
    }

    // A parent comes before its child, and so points at the root already.
    for (int y = 0; y < tile.rows; y++)
        for (int pixel = tile.first + y * WIDTH, end = pixel + last; pixel <= end; pixel++) {
            const int parent = parents[pixel];
            parents[pixel] = leaders[pixel] = parents[parent < 0 ? pixel : parent];
        }
}
