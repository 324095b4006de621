// Where an element of the iteration space lies in each view that a kernel reads or writes.
//
// Views with the same strides form a class, and differ only by their offsets.
//
// RANK         axes of the iteration space, outermost first
// INDEX_BITS   32 or 64
// CLASS_COUNT  classes; that of the destination is 0
// CLASSES(X)   X(class, step) for each: its innermost stride if that is 0 or 1, otherwise ANY
#pragma once
#include "math/types.cl"

#define ANY 2

#if INDEX_BITS == 32
typedef int index_t;
#else
typedef long index_t;
#endif

// A count that kernels divide by. In 32 bits, `magic` and `shift` make that a multiplication.
typedef struct {
    index_t value, magic, shift;
} Divisor;

typedef struct {
    Divisor size;
    index_t stride[CLASS_COUNT];
} Axis;

// How far an element is from the first, in each class.
typedef struct {
    index_t at[CLASS_COUNT];
} Position;

typedef struct {
    Axis axis[RANK];
} Geometry;

// Each skeleton declares a struct `Work` that starts with a Geometry. At a very high rank it
// exceeds the device's argument bytes and comes in a buffer.
#if WORK_IN_BUFFER
#define WORK_PARAMETER __global const Work *passed_work
#define PASSED_WORK (*passed_work)
#else
#define WORK_PARAMETER const Work passed_work
#define PASSED_WORK passed_work
#endif

INLINE index_t quotient(const index_t n, const Divisor divisor) {
#if INDEX_BITS == 32
    return (mul_hi((uint)n, (uint)divisor.magic) + (uint)n) >> divisor.shift;
#else
    return n / divisor.value;
#endif
}

INLINE Position move(Position position, const Axis *axis, index_t count) {
#define MOVE(class, step) position.at[class] += count * axis->stride[class];
    CLASSES(MOVE)
    return position;
}

// As `move` along the innermost axis, with the strides that the compiler should know.
INLINE Position move_inner(Position position, const Geometry *geometry, index_t count) {
#define MOVE_INNER(class, step) \
    position.at[class] += count * (step == ANY ? geometry->axis[RANK - 1].stride[class] : step);
    CLASSES(MOVE_INNER)
    return position;
}

// The innermost stride of each class.
INLINE Position inner_strides(const Geometry *geometry) {
    const Position first = {{0}};
    return move_inner(first, geometry, 1);
}

// The position of the `linear`-th element of the first `rank` axes.
INLINE Position locate(const Geometry *geometry, const int rank, index_t linear) {
    Position position = {{0}};
#pragma unroll
    for (int d = RANK - 1; d >= 0; d--) {
        if (d < rank) {
            const Axis *axis = &geometry->axis[d];
            const index_t outer = d == 0 ? 0 : quotient(linear, axis->size);
            const index_t count = linear - outer * axis->size.value;
            position = d == RANK - 1 ? move_inner(position, geometry, count)
                                     : move(position, axis, count);
            linear = outer;
        }
    }
    return position;
}
