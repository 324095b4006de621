// The scan of one value for each item of a group, by Hillis and Steele's method.
//
// COMBINE  the function that merges two values of the type value_t
#pragma once

// `lanes` holds 2 * GROUP_SIZE values. Returns where in it the inclusive results are.
INLINE __local value_t *scan_group(__local value_t *lanes, value_t value) {
    const int item = get_local_id(0);
    int side = 0;
#pragma unroll
    for (int apart = 1; apart < GROUP_SIZE; apart *= 2, side ^= GROUP_SIZE) {
        lanes[side + item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= apart) value = COMBINE(lanes[side + item - apart], value);
    }
    lanes[side + item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return lanes + side;
}

// A tile passes through local memory, where each item finds BATCH neighbouring elements. One
// unused slot after each batch avoids bank conflicts.
#define PADDED_TILE (GROUP_SIZE * (BATCH + 1))
#define SLOT_AS_LOADED (IN_TILE + (uint)IN_TILE / BATCH)
#define SLOT_IN_BATCH ((int)get_local_id(0) * (BATCH + 1) + e)
