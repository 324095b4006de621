// Sorts a tile by one byte in local memory, without subgroups or atomics.
//
// The values stay where they were loaded. What moves is a tag, whatever the size of a value:
//
//     bits  31..20      19..16       15..12        11..0
//           new place   low nibble   high nibble   position of the value
//
// Each of two rounds sorts by one nibble. An item holds PER_ITEM neighbouring tags and counts their
// nibbles in 16 counters of its own. A sum over all counters, nibble by nibble, turns those counts
// into places. Nibbles n and n + 8 share a word, so one sum serves both.
#pragma once
#include "sort/common.cl"

#define TILE (GROUP_SIZE * PER_ITEM)
#define POSITION_MASK 0xfffu
#define EACH_ELEMENT _Pragma("unroll") for (int e = 0; e < PER_ITEM; e++)

// Odd strides keep the items of a group on different banks. The ninth word of counters stays zero.
#define COUNTER_WORDS 9
#define EACH_WORD _Pragma("unroll") for (int w = 0; w < COUNTER_WORDS; w++)
#define VALUE_SLOT(i) ((i) + (uint)(i) / (2 * PER_ITEM))
#define TAG_SLOT(i) ((i) + (uint)(i) / PER_ITEM * 2)
#define SEGMENT (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

typedef struct {
    WORD values[TILE + GROUP_SIZE / 2];
    union {
        uint counter_words[COUNTER_WORDS * GROUP_SIZE];
        ushort counters[2 * COUNTER_WORDS * GROUP_SIZE];
        ushort tags[2 * COUNTER_WORDS * GROUP_SIZE];
    };
    INDEX segment_sums[GROUP_SIZE / SEGMENT];
    INDEX partial_sums[GROUP_SIZE + GROUP_SIZE / SEGMENT];
} Shared;

// The sum of `own` over the items before this one, and the `total` over all.
INLINE INDEX sum_before(__local Shared *shared, const INDEX own, INDEX *total) {
    const uint item = get_local_id(0), segment = item / SEGMENT;
    shared->partial_sums[item + segment] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < GROUP_SIZE / SEGMENT) {
        INDEX sum = 0;
#pragma unroll
        for (int k = 0; k < SEGMENT; k++) {
            const INDEX term = shared->partial_sums[item * (SEGMENT + 1) + k];
            shared->partial_sums[item * (SEGMENT + 1) + k] = sum;
            sum += term;
        }
        shared->segment_sums[item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    INDEX before = shared->partial_sums[item + segment];
    *total = 0;
#pragma unroll
    for (uint k = 0; k < GROUP_SIZE / SEGMENT; k++) {
        *total += shared->segment_sums[k];
        before += k < segment ? shared->segment_sums[k] : 0;
    }
    return before;
}

// Neighbouring items load neighbouring values.
INLINE void load_tile(__local Shared *shared, __global const WORD *source, const int count) {
    const int item = get_local_id(0);
    WORD loaded[PER_ITEM];
    EACH_ELEMENT loaded[e] = e * GROUP_SIZE + item < count ? source[e * GROUP_SIZE + item] : 0;
    EACH_ELEMENT shared->values[VALUE_SLOT(e * GROUP_SIZE + item)] = loaded[e];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE WORD value_at(__local const Shared *shared, const uint position) {
    return shared->values[VALUE_SLOT(position)];
}

// The position of the value that sorting has brought to `place`.
INLINE uint position_at(__local const Shared *shared, const uint place) {
    return shared->tags[TAG_SLOT(place)] & POSITION_MASK;
}

// What fills up a partial tile has the largest digit, and so stays at its end.
INLINE uint make_tag(const uint position, const uint digit, const int count) {
    return position | (position < count ? (digit * 0x101u << 8) & 0xff000u : 0xff000u);
}

INLINE int counter_of(const uint tag, const int shift) {
    return ((tag >> shift & 7) * GROUP_SIZE + (uint)get_local_id(0)) * 2 + (tag >> shift >> 3 & 1);
}

// Leaves the sorted tags, without their upper halves, in `shared->tags`.
INLINE void sort_by_nibble(__local Shared *shared, uint *tags, const int shift) {
    const int item = get_local_id(0);
    EACH_WORD shared->counter_words[w * GROUP_SIZE + item] = 0;
    EACH_ELEMENT tags[e] += (uint)shared->counters[counter_of(tags[e], shift)]++ << 20;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint words[COUNTER_WORDS], sum = 0;
    EACH_WORD sum += words[w] = shared->counter_words[item * COUNTER_WORDS + w];
    INDEX total;
    sum = sum_before(shared, sum, &total);
    sum += (uint)total << 16;  // The upper eight nibbles come after all of the lower eight.
    EACH_WORD {
        shared->counter_words[item * COUNTER_WORDS + w] = sum;
        sum += words[w];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_ELEMENT tags[e] += (uint)shared->counters[counter_of(tags[e], shift)] << 20;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ELEMENT shared->tags[TAG_SLOT(tags[e] >> 20)] = tags[e];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void take_own_tags(__local const Shared *shared, uint *tags) {
    EACH_ELEMENT tags[e] = shared->tags[(uint)get_local_id(0) * (PER_ITEM + 2) + e];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void sort_by_byte(__local Shared *shared, uint *tags) {
    sort_by_nibble(shared, tags, 16);
    take_own_tags(shared, tags);
    sort_by_nibble(shared, tags, 12);
}
