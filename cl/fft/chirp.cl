// Bluestein's chirp: w^(k * k) for -n < k < n, wrapped round `length` elements, with zeros between.
// The order of w is 2n. The square is reduced as an integer, since no float could hold it.
#include "fft/roots.cl"

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void fft_chirp(__global complex_t *restrict target, uint length, uint n, uint piece,
               __global const complex_t *restrict root_table, int root_bits) {
    const Roots roots = roots_in(root_table, root_bits);
    const uint start = get_group_id(0) * piece, end = min(start + piece, length);
    for (uint i = start + get_local_id(0); i < end; i += GROUP_SIZE) {
        const ulong k = min(i, length - i);
        target[i] = k < n ? root(roots, k * k % (2 * n)) : (complex_t)(0);
    }
}
