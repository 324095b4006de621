// Moves one piece of a long row to where its digits belong.
#include "sort/common.cl"

#define BATCH 1024

__kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void sort_scatter(const Work work, __global const WORD *source, __global const INDEX *first_places,
                  __global const INDEX *sums, RESULT_PARAMETERS) {
    const Piece piece = find_piece(&work);
    const long start = piece.row_start + piece.column;
    source += work.source_offset + start;

    long next[DIGITS], smaller = piece.row_start;
    for (int d = 0; d < DIGITS; d++) {
        next[d] = smaller + count_before(&piece, sums, d);
        smaller += sums[piece.row_counts + d];
    }

    for (int first = 0; first < piece.count; first += BATCH) {
        const int batch = piece.count - first < BATCH ? piece.count - first : BATCH;
        uchar digits[BATCH];  // Finding them in a loop of its own vectorises.
        for (int i = 0; i < batch; i++) digits[i] = digit_of(&work, source[first + i], work.shift);
        for (int i = first; i < first + batch; i++) {
            const INDEX index = work.has_indices ? first_places[start + i] : piece.column + i;
            emit(&work, values, indices, next[digits[i - first]]++, source[i], index);
        }
    }
}
