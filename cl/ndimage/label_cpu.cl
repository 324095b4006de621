// On a CPU, one item has a whole tile, and needs no atomics within it.
#include "ndimage/label.cl"

#define CHUNK 1024

// Rem's method: it climbs both trees at once, and splices as it goes.
INLINE void own_union(__global int *parents, int a, int b) {
    for (int above_a = parents[a], above_b = parents[b]; above_a != above_b;) {
        const int later = above_a > above_b ? a : b;
        const int from = above_a > above_b ? above_a : above_b;
        const int to = above_a > above_b ? above_b : above_a;
        parents[later] = to;
        if (from == later) return;
        b = a + b - later, above_b = to;
        a = from, above_a = parents[from];
    }
}

// Of `count` pixels from `start` on, joins those that need it to their neighbours `dx` along in the
// row above. Listing them first spares a noisy image a mispredicted branch for each pixel.
INLINE void join_rows(__global int *parents, const uchar *joins, const int start, const int width,
                      const int count, const int dx) {
    int listed[CHUNK], found = 0;
    for (int x = 0; x < count; x++) listed[found] = start + x, found += joins[x] >> (dx + 2) & 1;
    for (int n = 0; n < found; n++)
        own_union(parents, parents[listed[n]], parents[listed[n] - width + dx]);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void label_tiles(TILE_PARAMETERS) {
    const Tile tile = find_tile(work);
    const int last = tile.columns - 1, width = WIDTH, in_plane = work.in_plane;

    for (int y = 0; y < tile.rows; y++) {
        const int start = tile.first + y * width;
        __global const uchar *const row = image + offset + start;
        // Each pixel first points at the start of its run.
        const int has_runs = in_plane & LEFT;
        for (int x = 0, run = start; x <= last; x++) {
            const int is_set = row[x] != 0;
            parents[start + x] = run | (is_set - 1);
            const int restart = (start + x + 1) & ((is_set & has_runs) - 1);
            run = restart > run ? restart : run;
        }
        for (int begin = 0; y && begin <= last; begin += CHUNK) {
            const int count = min(CHUNK, last + 1 - begin);
            // The two rows from the column before, with nothing set outside the tile.
            uchar here[CHUNK + 2], above[CHUNK + 2], joins[CHUNK], any = 0;
            here[0] = above[0] = above[count + 1] = 0;
            for (long i = !begin; i <= count + (begin + count <= last); i++)
                here[i] = row[begin + i - 1] != 0, above[i] = row[begin + i - 1 - width] != 0;
            for (long x = 0; x < count; x++) {
                const int set = here[x] * LEFT | above[x] * UPPER_LEFT | above[x + 1] * UPPER |
                                above[x + 2] * UPPER_RIGHT;
                any |= joins[x] = needed_joins(set, in_plane) & -here[x + 1];
            }
            for (int dx = -1; dx <= 1; dx++)
                if (any & (UPPER_LEFT << (dx + 1)))
                    join_rows(parents, joins, start + begin, width, count, dx);
        }
    }

    // A parent comes before its child, and so points at the root already.
    for (int y = 0; y < tile.rows; y++)
        for (int pixel = tile.first + y * width, end = pixel + last; pixel <= end; pixel++) {
            const int parent = parents[pixel], is_clear = parent >> 31;
            const int root = parents[(parent & ~is_clear) | (tile.first & is_clear)] | is_clear;
            parents[pixel] = leaders[pixel] = root;
        }
}
