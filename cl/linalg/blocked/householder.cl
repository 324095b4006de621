// Householder QR of a panel of at most WIDTH contiguous columns, and of any height.
//
// Each group owns `chunk` rows. A reflector needs sums over all rows, and groups cannot wait for
// one another, so step j applies reflector j - 1, from the sums that the step before has left, and
// then leaves the group's sums for reflector j. A launch takes one step; a lone group, all.
//
// The items of a group form teams of LANES. A team takes whole columns, and a lane some rows.
#include "linalg/blocked/common.cl"

#define LANES min(32, ITEMS)
#define MAX_LANES (CPU_KERNELS ? 1 : 32)
#define LANE (ITEM % LANES)
#define TEAM (ITEM / LANES)
#define TEAMS (ITEMS / LANES)
#define RUN (CPU_KERNELS ? 16 : 4)  // Rows that an item has in flight.

// Calls `visit(r, i)` for the lane's rows i from `top` to `bottom`, where r counts up to RUN.
#define EACH_ROW(top, bottom, visit)                                             \
    {                                                                            \
        long base = (top) + LANE;                                                \
        for (; base + (RUN - 1) * LANES < (bottom); base += RUN * LANES)         \
            UNROLL for (int r = 0; r < RUN; r++) visit(r, base + r * LANES);     \
        for (; base < (bottom); base += LANES) visit(0, base);                   \
    }

// What a step leaves is a table with one line for each group, and a last one that holds row j.
// With x the group's part of column j below the diagonal, place k of a line holds x^H times
// column k, over `unit`: a power of two near the largest of x, which keeps the squares in range.
// Place j is divided by it twice, and place WIDTH holds it (0 if x is zero).
#define LINE (WIDTH + 1)

INLINE real_t unit_of(real_t size) {
    return ldexp((real_t)1, clamp(ilogb(size), -MAX_EXPONENT, MAX_EXPONENT));
}

INLINE real_t larger(real_t a, real_t b) { return a > b ? a : b; }

INLINE real_t largest_in_group(real_t mine, __local real_t *sizes) {
    SYNCHRONISE;
    sizes[ITEM] = mine;
    SYNCHRONISE;
    if (ITEM < LANES) {
        for (int i = ITEM + LANES; i < ITEMS; i += LANES) mine = larger(mine, sizes[i]);
        sizes[ITEM] = mine;
    }
    SYNCHRONISE;
    for (int i = 0; i < LANES; i++) mine = larger(mine, sizes[i]);
    return mine;
}

INLINE value_t sum_of_lanes(__local const value_t *parts) {
    value_t sum = parts[0];
    for (int i = 1; i < LANES; i++) sum += parts[i];
    return sum;
}

typedef struct {
    __global value_t *a;
    long stride, top, bottom;
    int columns;
    __local real_t *sizes;
    __local value_t (*parts)[MAX_LANES + 1];
} Chunk;

INLINE void measure(const Chunk c, int j, __global value_t *table) {
    __global const value_t *x = c.a + j * c.stride;
    const long top = max(c.top, (long)j + 1);
    real_t size = 0;
    for (long i = top + ITEM; i < c.bottom; i += ITEMS) size = larger(largest_part(x[i]), size);
    size = largest_in_group(size, c.sizes);
    const real_t unit = unit_of(size), shrink = 1 / unit;

    for (int k = j + TEAM; k < c.columns; k += TEAMS) {
        __global const value_t *y = c.a + k * c.stride;
        const real_t shrink_y = k == j ? shrink : 1;
        value_t sums[RUN];
        UNROLL for (int r = 0; r < RUN; r++) sums[r] = 0;
#define ADD_PRODUCT(r, i) sums[r] += times(conjugate(x[i] * shrink), y[i] * shrink_y)
        EACH_ROW(top, c.bottom, ADD_PRODUCT)
        UNROLL for (int r = 1; r < RUN; r++) sums[0] += sums[r];
        c.parts[k][LANE] = sums[0];
    }
    SYNCHRONISE;
    __global value_t *line = table + get_group_id(0) * LINE;
    if (ITEM == 0) line[WIDTH] = from_real(size == 0 ? 0 : unit);
    for (int k = j + ITEM; k < c.columns; k += ITEMS) {
        line[k] = sum_of_lanes(c.parts[k]);
        if (c.top == 0) table[get_num_groups(0) * LINE + k] = c.a[j + k * c.stride];
    }
}

// The reflector is I - tau v v^H, where v is 1 and then the column times `shrink` and `to_v`.
// As in LAPACK, it is I if the column is real and already reduced; then v is stored as zero.
typedef struct {
    bool is_identity;
    real_t shrink, diagonal;
    value_t tau, to_v;
} Reflector;

// Leaves the lanes' parts of the sums over all groups in `c.parts`.
INLINE Reflector combine(const Chunk c, int j, __global const value_t *table) {
    const int groups = get_num_groups(0);
    real_t size = 0;
    for (int g = ITEM; g < groups; g += ITEMS)
        size = larger(real_part(table[g * LINE + WIDTH]), size);
    size = largest_in_group(size, c.sizes);
    const value_t first = table[groups * LINE + j];
    const real_t unit = unit_of(larger(largest_part(first), size)), shrink = 1 / unit;

    for (int k = j + TEAM; k < c.columns; k += TEAMS) {
        value_t sum = 0;
        for (int g = LANE; g < groups; g += LANES) {
            const real_t weight = real_part(table[g * LINE + WIDTH]) * shrink;
            sum += table[g * LINE + k] * (k == j ? weight * weight : weight);
        }
        c.parts[k][LANE] = sum;
    }
    SYNCHRONISE;
    const value_t alpha = first * shrink;
    const real_t squares = real_part(sum_of_lanes(c.parts[j]));
    const real_t norm = sqrt(real_part(times(conjugate(alpha), alpha)) + squares);
    const real_t beta = -copysign(norm, real_part(alpha));
    const bool is_identity = size == 0 && squares == 0 && imaginary_part(first) == 0;
    const value_t gap = alpha - from_real(beta);
    const Reflector h = {is_identity, shrink, beta * unit, -gap / beta, reciprocal(gap)};
    return h;
}

INLINE void reflect(const Chunk c, int j, const Reflector h, __global const value_t *row,
                    __global value_t *v) {
    __global const value_t *x = c.a + j * c.stride;
    const long top = max(c.top, (long)j + 1);
    for (long i = top + ITEM; i < c.bottom; i += ITEMS) v[i] = times(x[i] * h.shrink, h.to_v);
    if (c.top == 0 && ITEM == 0) {
        v[j] = from_real(1);
        c.a[j + j * c.stride] = from_real(h.diagonal);
    }
    for (int k = j + 1 + TEAM; k < c.columns; k += TEAMS) {
        __global value_t *y = c.a + k * c.stride;
        const value_t along_v = row[k] + times(conjugate(h.to_v), sum_of_lanes(c.parts[k]));
        const value_t amount = times(conjugate(h.tau), along_v), factor = times(amount, h.to_v);
        if (c.top == 0 && LANE == 0) y[j] = row[k] - amount;
#if CPU_KERNELS
        INDEPENDENT for (long i = top; i < c.bottom; i++)
            y[i] = minus_product(y[i], x[i] * h.shrink, factor);
#else
        for (long base = top + LANE; base < c.bottom; base += RUN * LANES) {
            value_t rest[RUN];
            UNROLL for (int r = 0; r < RUN; r++) {
                const long i = base + r * LANES < c.bottom ? base + r * LANES : base;
                rest[r] = minus_product(y[i], x[i] * h.shrink, factor);
            }
            UNROLL for (int r = 0; r < RUN; r++)
                if (base + r * LANES < c.bottom) y[base + r * LANES] = rest[r];
        }
#endif
    }
}

// `v` has the panel's shape and starts as zero. Each 1 / tau goes on the diagonal of `s`.
__kernel void householder(__global value_t *a, View panel, __global value_t *v, View of_v,
                          __global value_t *s, View of_s, __global value_t *tables, long chunk,
                          int first_step, int last_step) {
    __local real_t sizes[MAX_ITEMS];
    __local value_t parts[WIDTH][MAX_LANES + 1];
    const long top = get_group_id(0) * chunk, groups = get_num_groups(0);
    const long bottom = min(top + chunk, panel.rows), table_size = (groups + 1) * LINE;
    a += panel.offset;
    const Chunk c = {a, panel.column_stride, top, bottom, panel.columns, sizes, parts};

    for (int step = first_step; step <= last_step; step++) {
        if (step > 0) {
            const int j = step - 1;
            __global const value_t *table = tables + j % 2 * table_size;
            const Reflector h = combine(c, j, table);
            if (!h.is_identity)
                reflect(c, j, h, table + groups * LINE, v + of_v.offset + j * of_v.column_stride);
            if (top == 0 && ITEM == 0)
                s[of_s.offset + j * (of_s.row_stride + of_s.column_stride)] =
                    h.is_identity ? from_real(1) : reciprocal(h.tau);
        }
        SYNCHRONISE;
        if (step < c.columns) measure(c, step, tables + step % 2 * table_size);
        SYNCHRONISE;
    }
}
