// Connected components by union-find. Each set is a tree whose root is its first pixel, so
// counting the roots in order gives SciPy's numbering. No group ever waits for another.
//
// 1. `label_tiles` joins the pixels within each tile of the last two axes. `leaders` gets the root
//    of each pixel there, or -1 for the background, and `parents` starts as a copy.
// 2. `join_tiles` joins the leaders of neighbours in different tiles, through atomics on `parents`.
// 3. `find_roots` points every leader at its root.
//
// AXES  of the image: at least two
#pragma once
#include "math/types.cl"

typedef struct {
    int size[AXES];
    int row_shift, column_shift;  // A tile has 1 << shift of each.
    int down, across;             // Tiles in a plane.
    int neighbours;               // Those before a pixel.
    int in_plane;                 // Which of them are in its plane, as these bits.
} Work;

#define LEFT 1
#define UPPER_LEFT 2
#define UPPER 4
#define UPPER_RIGHT 8
#define HEIGHT work.size[AXES - 2]
#define WIDTH work.size[AXES - 1]

// Bit 2 d of a set of edges is for the start of axis d, and the next bit for its end.
typedef struct {
    long offset;
    ulong edges;  // A pixel at one of these edges of a box has this neighbour outside the box.
} Neighbour;

typedef struct {
    int plane, y, x, rows, columns;
    int first;  // The number of its first pixel.
} Tile;

INLINE Tile find_tile(const Work work) {
    const int group = get_group_id(0), band = group / work.across;
    Tile tile;
    tile.plane = band / work.down;
    tile.y = (band - tile.plane * work.down) << work.row_shift;
    tile.x = (group - band * work.across) << work.column_shift;
    tile.rows = min(1 << work.row_shift, HEIGHT - tile.y);
    tile.columns = min(1 << work.column_shift, WIDTH - tile.x);
    tile.first = (tile.plane * HEIGHT + tile.y) * WIDTH + tile.x;
    return tile;
}

// A parent only ever decreases, and stays within the set. If `a` has stopped being a root when it
// is put under `b`, its former parent must be joined to `b` instead.
#define DEFINE_UNION(name, space, READ, LOWER)                       \
    INLINE int name##_root(space int *parents, int pixel) {          \
        for (int parent = READ(parents + pixel); parent != pixel;) { \
            const int above = READ(parents + parent);                \
            if (above != parent) LOWER(parents + pixel, above);      \
            pixel = parent, parent = above;                          \
        }                                                            \
        return pixel;                                                \
    }                                                                \
    INLINE void name##_union(space int *parents, int a, int b) {     \
        while (a != b) {                                             \
            const int one = name##_root(parents, a);                 \
            const int other = name##_root(parents, b);               \
            if (one == other) return;                                \
            const int later = one > other ? one : other;             \
            b = one > other ? other : one;                           \
            a = LOWER(parents + later, b);                           \
            if (a == later) return;                                  \
        }                                                            \
    }

#define ATOMIC_READ(place) atomic_or(place, 0)
DEFINE_UNION(shared, volatile __global, ATOMIC_READ, atomic_min)

// Which of the pixels above a pixel it must be joined to, given which neighbours are set. It is
// joined to the left one anyway, and what that or the upper one reaches needs no second path.
INLINE int needed_joins(const int set, const int in_plane) {
    int joins = set & in_plane & ~LEFT;
    if (!(in_plane & LEFT)) return joins;
    if (joins & UPPER) joins = UPPER;
    const bool is_corner_set = (set & LEFT) && (set & UPPER_LEFT);
    return is_corner_set && (in_plane & UPPER) ? joins & UPPER_RIGHT : joins;
}

// The pixels of the tile that this item has.
#define FIRST_ROW ((int)get_local_id(0) >> work.column_shift)
#define FIRST_COLUMN ((int)get_local_id(0) & ((1 << work.column_shift) - 1))
#define EACH_PIXEL(y, x)                                                                 \
    for (int y = FIRST_ROW; y < tile.rows; y += max(1, GROUP_SIZE >> work.column_shift)) \
        for (int x = FIRST_COLUMN; x < tile.columns; x += GROUP_SIZE)

INLINE ulong edges_at(const int at, const int size, const int axis) {
    return (ulong)((at == 0) | (at == size - 1) << 1) << 2 * axis;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void join_tiles(const Work work, __global const Neighbour *restrict neighbours,
                __global const int *restrict leaders, __global int *parents) {
    const Tile tile = find_tile(work);
    ulong of_plane = 0;
    for (int d = AXES - 3, rest = tile.plane; d >= 0; rest /= work.size[d--])
        of_plane |= edges_at(rest % work.size[d], work.size[d], d);
    const ulong other_planes = (1ul << 2 * (AXES - 2)) - 1;

    EACH_PIXEL(y, x) {
        if (AXES == 2 && y && x && x < tile.columns - 1) {  // All its neighbours are in the tile.
            if (GROUP_SIZE == 1) x = tile.columns - 2;
            continue;
        }
        const int pixel = tile.first + y * WIDTH + x, leader = leaders[pixel];
        if (leader < 0) continue;
        const ulong of_image = of_plane | edges_at(tile.y + y, HEIGHT, AXES - 2) |
                               edges_at(tile.x + x, WIDTH, AXES - 1);
        const ulong of_tile =
            other_planes | edges_at(y, tile.rows, AXES - 2) | edges_at(x, tile.columns, AXES - 1);
        for (int n = 0; n < work.neighbours; n++) {
            const ulong edges = neighbours[n].edges;
            if ((edges & of_image) || !(edges & of_tile)) continue;
            const int other = pixel + neighbours[n].offset, its_leader = leaders[other];
            if (its_leader < 0) continue;
            // The pixel to the left, or the one above, may join the same two leaders.
#define ARE_SAME(back) (leaders[pixel - back] == leader && leaders[other - back] == its_leader)
            if ((tile.x + x > 1 && ARE_SAME(1)) || (tile.y + y > 1 && ARE_SAME(WIDTH))) continue;
            shared_union(parents, leader, its_leader);
        }
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void find_roots(const Work work, __global const int *restrict leaders, __global int *parents) {
    const Tile tile = find_tile(work);
    // In a plane, only a leader with a pixel on the rim of its tile can have been joined. That
    // spares a CPU most of its large tile.
    const bool by_rim = CPU_KERNELS && AXES == 2;
    int previous = -1;
    EACH_PIXEL(y, x) {
        if (by_rim && y && y < tile.rows - 1 && x) x = tile.columns - 1;
        const int pixel = tile.first + y * WIDTH + x, leader = leaders[pixel];
        if (by_rim ? leader < 0 || leader == previous : leader != pixel) continue;
        previous = leader;
        const int root = shared_root(parents, leader);
        if (root != leader) atomic_min(parents + leader, root);
    }
}

#define TILE_PARAMETERS                                                       \
    const Work work, const long offset, __global const uchar *restrict image, \
        __global int *restrict leaders, __global int *restrict parents
