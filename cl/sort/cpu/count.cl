// Counts the digits in one piece of a long row.
#include "sort/common.cl"

#define BATCH 1024

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sort_count(const Work work, __global const WORD *source, __global INDEX *counts) {
    const Piece piece = find_piece(&work);
    source += work.source_offset + piece.row_start + piece.column;

    // Neighbours use different tallies, so that a run of one digit is no chain of dependent stores.
    uint tallies[4][DIGITS] = {{0}};
    for (int first = 0; first < piece.count; first += BATCH) {
        const int batch = piece.count - first < BATCH ? piece.count - first : BATCH;
        uchar digits[BATCH];  // Finding them in a loop of its own vectorises.
        for (int i = 0; i < batch; i++) digits[i] = digit_of(&work, source[first + i], work.shift);
        for (int i = 0; i < batch; i++) tallies[i & 3][digits[i]]++;
    }
    for (int d = 0; d < DIGITS; d++)
        counts[piece.counts + d] = tallies[0][d] + tallies[1][d] + tallies[2][d] + tallies[3][d];
}
