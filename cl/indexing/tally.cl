// Counts how often each `index` below `bins` occurs. Up to SLOTS bins, a part is counted in a small
// table of its own, which holds 2**spread copies of each bin so that equal indices seldom wait for
// one another. With more bins, `spread` is negative.
#pragma once
#include "indexing/parts.cl"

#define TALLY_PARAMETERS , const long bins, const int spread, __global uint *counts

// A count has 64 bits, low word first, and atomic operations have 32.
INLINE void add_to_count(__global uint *counts, const long bin, const uint more) {
    if (more && atomic_add(counts + 2 * bin, more) > ~more) atomic_inc(counts + 2 * bin + 1);
}

#define EMPTY_TABLE(table) \
    for (int slot = get_local_id(0); slot < bins << spread; slot += GROUP_SIZE) table[slot] = 0;

#define HAND_IN_TABLE(table)                                                                  \
    for (int bin = get_local_id(0); bin < bins; bin += GROUP_SIZE) {                          \
        uint total = 0;                                                                       \
        for (int copy = 0; copy < 1 << spread; copy++) total += table[SLOT(bin, bin + copy)]; \
        add_to_count(counts, bin, total);                                                     \
    }

#define SLOT(bin, copy) (((int)(bin) << spread) + ((int)(copy) & ((1 << spread) - 1)))
