// A fused expression, for one element. Every skeleton is built on `fetch` and `evaluate`.
//
// INPUTS(X)   X(kind, name, dtype, view) for each kernel argument. A LOAD is read from a buffer,
//             a SCALAR is the argument itself, an INDEX is the argument plus the offset, and a
//             TABLE is the whole buffer.
// EXPRESSION  statements that compute `out` from `in`, by the functions in cl/math
// STORED      the dtype of the result that goes to `destination`, if there is one
// REDUCED     the dtype of the result that is reduced, if there is one
#pragma once
#include "fusion/geometry.cl"
#include "fusion/tables.cl"

// An input overlaps the destination only where an element is read and then written, and that
// store depends on that load. On a CPU, `restrict` keeps such a loop vectorised: PoCL otherwise
// compares the pointers at run time and takes a scalar loop. The GPU skeletons order their loads
// themselves, and `restrict` would send them through a cache that writes do not update.
#if CPU_KERNELS
#define RESTRICT restrict
#else
#define RESTRICT
#endif

#define LOAD_PARAMETER(name, dtype) __global const dtype##_stored *RESTRICT name
#define SCALAR_PARAMETER(name, dtype) const dtype##_t name
#define INDEX_PARAMETER SCALAR_PARAMETER
#define TABLE_PARAMETER LOAD_PARAMETER
#define PARAMETER(kind, name, dtype, view) , kind##_PARAMETER(name, dtype)
#define ARGUMENT(kind, name, dtype, view) , name

#ifdef STORED
#define OPERAND_PARAMETERS , __global JOIN(STORED, _stored) *RESTRICT destination INPUTS(PARAMETER)
#define OPERANDS , destination INPUTS(ARGUMENT)
#define STORE(position, out) destination[(position).at[0]] = JOIN(store_, STORED)((out).stored)
#else
#define OPERAND_PARAMETERS INPUTS(PARAMETER)
#define OPERANDS INPUTS(ARGUMENT)
#define STORE(position, out)
#endif

typedef struct {
#define LOAD_FIELD(dtype) dtype##_t
#define SCALAR_FIELD LOAD_FIELD
#define INDEX_FIELD LOAD_FIELD
#define TABLE_FIELD(dtype) dtype##_table
#define FIELD(kind, name, dtype, view) kind##_FIELD(dtype) name;
    INPUTS(FIELD)
} Inputs;

typedef struct {
#ifdef STORED
    JOIN(STORED, _t) stored;
#endif
#ifdef REDUCED
    JOIN(REDUCED, _t) reduced;
#endif
    long index;  // For argmin and argmax, and for the skeletons in cl/indexing.
    int is_hard;
} Outputs;

// Mesa 22.3 garbles a struct of mixed or narrow members when it is assigned or passed by value.
// So the GPU skeletons pass such structs by pointer, and fill them member by member.
INLINE void fetch(Inputs *in, const Position position OPERAND_PARAMETERS) {
#define FETCH_LOAD(name, dtype, view) load_##dtype(name[position.at[view]])
#define FETCH_SCALAR(name, dtype, view) name
#define FETCH_TABLE FETCH_SCALAR
#define FETCH_INDEX(name, dtype, view) name + position.at[view]
#define FETCH(kind, name, dtype, view) in->name = FETCH_##kind(name, dtype, view);
    INPUTS(FETCH)
}

// On a CPU, sin and its relatives have a form that vectorises but is wrong for a few hard
// arguments. With `fast`, that form is used and `is_hard` says whether the result is void.
#define TWO_SPEED(function, x) \
    (fast ? (out.is_hard |= function##_is_hard(x), function##_fast(x)) : function(x))

INLINE Outputs evaluate(const Inputs *in, const bool fast) {
    Outputs out;
    out.is_hard = 0;
    out.index = 0;
    EXPRESSION
    return out;
}
