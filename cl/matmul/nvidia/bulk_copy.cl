// A ring of stages in local memory, filled by the copy engine of compute capability 9.0.
//
// A stage has two barriers. `filled` opens when its bytes have arrived, and `drained` when every
// warp has finished with them.

#include "matmul/nvidia/packed.cl"

typedef struct {
    uint stages, barriers;        // Addresses in local memory.
    const __global uint4 *a, *b;  // The runs of step 0.
    long a_stride, b_stride;
} Ring;

INLINE uint stage_of(Ring ring, uint step) { return ring.stages + step % STAGES * STAGE_BYTES; }
INLINE uint filled(Ring ring, uint step) { return ring.barriers + step % STAGES * 16; }
INLINE uint drained(Ring ring, uint step) { return filled(ring, step) + 8; }

// One item calls this, before a barrier of the group.
INLINE void set_up_barriers(Ring ring) {
    UNROLL for (int stage = 0; stage < STAGES; stage++)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2;"
                     : : "r"(filled(ring, stage)), "r"(drained(ring, stage)), "r"(GROUP_SIZE / 32)
                     : "memory");
    asm volatile("fence.proxy.async;" : : : "memory");
}

// A stage comes in microseconds. After this many tries, an error is better than a hung device.
#define PATIENCE (1u << 26)

INLINE void await(uint barrier_address, uint step) {
    uint is_open, tries = 0;
    do {
        asm volatile("{ .reg .pred open; mbarrier.try_wait.parity.shared.b64 open, [%1], %2;"
                     "  selp.u32 %0, 1, 0, open; }"
                     : "=r"(is_open) : "r"(barrier_address), "r"(step / STAGES % 2) : "memory");
    } while (!is_open && ++tries < PATIENCE);
    if (!is_open) asm volatile("trap;");
}

INLINE void start_copy(uint target, const __global uint4 *source, uint chunks, uint on_arrival) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];"
                 : : "r"(target), "l"(source), "r"(16 * chunks), "r"(on_arrival) : "memory");
}

// One item calls this, once the stage is free.
INLINE void start_filling(Ring ring, uint step) {
    uint stage = stage_of(ring, step), on_arrival = filled(ring, step);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 : : "r"(on_arrival), "r"(STAGE_BYTES) : "memory");
    start_copy(stage, ring.a + step * ring.a_stride, A_CHUNKS, on_arrival);
    start_copy(stage + 16 * A_CHUNKS, ring.b + step * ring.b_stride, B_CHUNKS, on_arrival);
}

// Every warp calls this when it has finished with the stage of `step`.
INLINE void release(Ring ring, uint step) {
    if (get_local_id(0) % 32 == 0)
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(drained(ring, step)) : "memory");
}

// One warp calls this to give the stage of `step` its next content.
INLINE void refill(Ring ring, uint step) {
    await(drained(ring, step), step);
    if (get_local_id(0) % 32 == 0) start_filling(ring, step + STAGES);
}
