// A pass for CPUs. A tile is one cache line wide, and the lanes of a vector are different lines.
// Each work-item takes a run of tiles through its own part of `scratch`.
#define TILE_SPACE __global
#define swizzled(index) (index)
#include "fft/pass.cl"

#define LINES (2 * WIDTH)
#define EACH_LINE(line) UNROLLED(line, 0, LINES - 1, LINES - 1)

// The last line stands in for those that the last tile lacks.
INLINE long line_of(const Work *work, long first, int line) {
    return min(first + line, work->lines - 1);
}

INLINE void load_tile(const Work *work, long first, __global const complex_t *restrict source,
                      __global complex_t *restrict tile, Roots roots) {
    const int length = work->length;
    if (work->kind == TO_REAL) {
        for (int line = 0; line < LINES; line++) {
            __global const complex_t *row = source + line_of(work, first, line) * (length + 1);
            for (int k = 0; k < length; k++) tile[k * LINES + line] = to_pairs(row, k, length, roots);
        }
        return;
    }
    long starts[LINES];
    EACH_LINE(line) starts[line] = line_start(line_of(work, first, line), length, work->source_step);
    for (int i = 0; i < length; i++)
        EACH_LINE(line) tile[i * LINES + line] = source[starts[line] + i * work->source_step];
    if (!follows_a_pass(work)) return;

    uint powers[LINES];
    EACH_LINE(line) powers[line] = line_power(work, line_of(work, first, line));
    for (int i = 1; i < length; i++) EACH_LINE(line)
        tile[i * LINES + line] = times(tile[i * LINES + line], root(roots, i * powers[line]));
}

INLINE void store_tile(const Work *work, long first, __global const complex_t *restrict tile,
                       __global complex_t *restrict target, __global const ushort *restrict places,
                       real_t scale, Roots roots) {
    const int length = work->length;
    long starts[LINES];
    if (work->kind == FROM_REAL) {
        EACH_LINE(line) starts[line] = line_of(work, first, line) * (length + 1);
        for (int k = 0; k <= length; k++) EACH_LINE(line) {
            const complex_t own = tile[places[k] * LINES + line];
            const complex_t mirrored = tile[places[length - k] * LINES + line];
            target[starts[line] + k] = from_pairs(own, mirrored, k, length, roots) * scale;
        }
        return;
    }
    EACH_LINE(line) starts[line] = line_start(line_of(work, first, line), length, work->target_step);
    for (int k = 0; k < length; k++) EACH_LINE(line)
        target[starts[line] + k * work->target_step] = tile[places[k] * LINES + line] * scale;
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void fft_pass(PASS_PARAMETERS, __global complex_t *scratch) {
    const Roots roots = roots_in(root_table, work.root_bits);
    const long tiles = (work.lines + LINES - 1) / LINES;
    const long item = get_global_id(0), items = get_global_size(0);
    __global complex_t *tile = scratch + item * work.length * LINES;

    for (long number = tiles * item / items; number < tiles * (item + 1) / items; number++) {
        load_tile(&work, number * LINES, source + offset, tile, roots);
        for (int stage = 0; stage < work.stage_count; stage++)
            run_stage((__global value_t *)tile, work.length, 1, stages[stage], twiddles);
        store_tile(&work, number * LINES, tile, target, places, scale, roots);
    }
}
