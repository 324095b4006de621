// The instructions of compute capability 9.0 with which a warpgroup (4 warps) multiplies 64 rows
// of a by TILE_COLUMNS rows of b, straight from local memory and while its items carry on.

#include "matmul/nvidia/packed.cl"

// NVIDIA's OpenCL compiler targets sm_90, which lacks wgmma. So these lines are compiled as
// comments, and `enable_wgmma` in variants.py uncomments them in the compiler's output.
#define SM_90A(line) "//sm_90a " line "\n"

#define FIRST_64_OPERANDS \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15," \
    "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31," \
    "%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47," \
    "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define NEXT_64_OPERANDS \
    "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79," \
    "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95," \
    "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111," \
    "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"

#define BIND_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define BIND_16(d, i) BIND_4(d, i), BIND_4(d, i + 4), BIND_4(d, i + 8), BIND_4(d, i + 12)
#define BIND_64(d, i) BIND_16(d, i), BIND_16(d, i + 16), BIND_16(d, i + 32), BIND_16(d, i + 48)

#if TILE_COLUMNS == 128
#define SHAPE "m64n128"
#define BIND_SUMS(d) BIND_64(d, 0)
#define OPERANDS "{" FIRST_64_OPERANDS "}, %64, %65"
#define KEEP_OPERAND "%66"
#else
#define SHAPE "m64n256"
#define BIND_SUMS(d) BIND_64(d, 0), BIND_64(d, 64)
#define OPERANDS "{" FIRST_64_OPERANDS "," NEXT_64_OPERANDS "}, %128, %129"
#define KEEP_OPERAND "%130"
#endif

// The closing numbers say that neither operand is negated or transposed.
#if TF32
#define INSTRUCTION SHAPE "k8.f32.tf32.tf32 " OPERANDS ", keep, 1, 1;"
#elif SPLIT
#define INSTRUCTION SHAPE "k16.f32.bf16.bf16 " OPERANDS ", keep, 1, 1, 0, 0;"
#else
#define INSTRUCTION SHAPE "k16.f32.f16.f16 " OPERANDS ", keep, 1, 1, 0, 0;"
#endif

// How wgmma finds a slice of the tile at `address`. The fields count chunks: where the slice
// starts, then how far apart blocks of 8 rows are along k, and along the rows.
INLINE ulong describe(uint address, int part, int slice) {
    uint start = address / 16 + chunk_index(0, part, 2 * slice);
    return upsample(chunk_index(8, 0, 0), start | chunk_index(0, 0, 1) << 16);
}

// Starts sums = a @ b.T + (keep ? sums : 0).
INLINE void start_product(float *sums, ulong a, ulong b, uint keep) {
    asm volatile(SM_90A("{ .reg .pred keep; setp.ne.u32 keep, " KEEP_OPERAND ", 0; "
                        "wgmma.mma_async.sync.aligned." INSTRUCTION " }")
                 : BIND_SUMS(sums)
                 : "l"(a), "l"(b), "r"(keep));
}

// The products of a batch are started between these two.
INLINE void open_batch(void) { asm volatile(SM_90A("wgmma.fence.sync.aligned;") : : : "memory"); }

INLINE void close_batch(void) {
    asm volatile(SM_90A("wgmma.commit_group.sync.aligned;") : : : "memory");
}

// Waits until at most `count` batches are unfinished.
#define AWAIT_BATCHES(count) \
    asm volatile(SM_90A("wgmma.wait_group.sync.aligned " #count ";") : : : "memory")

// Keeps the compiler from moving a use of the sums across this point.
INLINE void pin(float *sums) {
    UNROLL for (int i = 0; i < TILE_COLUMNS / 2; i++) asm volatile("" : "+f"(sums[i]) : : "memory");
}
