// Copies a block of an operand into panels, which the micro-kernel reads from start to end.
//
// A line is a row of A or a column of B. A panel is `panel_lines` lines, stored as [step][line].
// Lines past the block's edge are zero.
#pragma once
#include "matmul/cpu/simd.cl"

// Where neighbours in memory are lines, this many steps are copied across all panels at a time.
#define STEPS_TOGETHER 8

INLINE void pack_lines(__global sum_t *panel, __global const input_t *source,
                       int panel_lines, int lines, int steps, long line_stride, long step_stride) {
    for (int step = 0; step < steps; step++)
        for (int line = 0; line < panel_lines; line++)
            panel[step * panel_lines + line] =
                line < lines ? widen(source[line * line_stride + step * step_stride]) : (sum_t)0;
}

INLINE void pack_neighbours(__global sum_t *panel, __global const input_t *source,
                            int panel_lines, int steps, long step_stride) {
    for (int step = 0; step < steps; step++, panel += panel_lines, source += step_stride) {
        UNROLL for (int line = 0; line < MAX_PANEL_LINES; line++) {
            if (line < panel_lines / WIDTH * WIDTH) {
                if (line % WIDTH == 0)
                    ((__global UnalignedSums *)(panel + line))->lanes = read_simd(source + line);
            } else if (line < panel_lines) {
                panel[line] = widen(source[line]);
            }
        }
    }
}

INLINE void pack(__global sum_t *panels, __global const input_t *source,
                 int panel_lines, int lines, int steps, long line_stride, long step_stride) {
    const int whole = lines / panel_lines * panel_lines;
    if (line_stride == 1) {
        for (int step = 0; step < steps; step += STEPS_TOGETHER)
            for (int line = 0; line < whole; line += panel_lines)
                pack_neighbours(panels + line * steps + step * panel_lines,
                                source + line + step * step_stride, panel_lines,
                                min(STEPS_TOGETHER, steps - step), step_stride);
    } else {
        for (int line = 0; line < whole; line += panel_lines)
            pack_lines(panels + line * steps, source + line * line_stride, panel_lines,
                       panel_lines, steps, line_stride, step_stride);
    }
    if (whole < lines)
        pack_lines(panels + whole * steps, source + whole * line_stride, panel_lines,
                   lines - whole, steps, line_stride, step_stride);
}
