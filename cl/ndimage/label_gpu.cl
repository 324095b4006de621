// On a GPU, a group joins the pixels of a tile in local memory.
//
// TILE  pixels in a tile
#include "ndimage/label.cl"

DEFINE_UNION(own, volatile __local, ATOMIC_READ, atomic_min)

#define LONGEST_LOOK 32
#define IN_TILE ((y << work.column_shift) + x)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void label_tiles(TILE_PARAMETERS) {
    __local uchar is_set[TILE];
    __local int links[TILE];
    const Tile tile = find_tile(work);
    const int pitch = 1 << work.column_shift;
    EACH_PIXEL(y, x) is_set[IN_TILE] = image[offset + tile.first + y * WIDTH + x] != 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each pixel first points at the start of its run, or some way towards it.
    EACH_PIXEL(y, x) {
        int link = IN_TILE;
        const int limit = work.in_plane & LEFT ? link - min(x, LONGEST_LOOK) : link;
        if (is_set[link])
            while (link > limit && is_set[link - 1]) link--;
        links[IN_TILE] = link;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_PIXEL(y, x) {
        const int i = IN_TILE, up = i - pitch;
        if (!y || !is_set[i]) continue;
        int set = is_set[up] * UPPER;
        if (x) set |= is_set[i - 1] * LEFT | is_set[up - 1] * UPPER_LEFT;
        if (x < tile.columns - 1) set |= is_set[up + 1] * UPPER_RIGHT;
        const int joins = needed_joins(set, work.in_plane);
        for (int dx = -1; dx <= 1; dx++)
            if (joins & (UPPER_LEFT << (dx + 1))) own_union(links, i, up + dx);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_PIXEL(y, x) {
        int root = IN_TILE;
        while (links[root] != root) root = links[root];
        const int leader = tile.first + (root >> work.column_shift) * WIDTH + (root & (pitch - 1));
        const int pixel = tile.first + y * WIDTH + x;
        parents[pixel] = leaders[pixel] = is_set[IN_TILE] ? leader : -1;
    }
}
