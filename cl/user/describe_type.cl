// Appended to a user's program to learn what its typedefs stand for: drivers report only names.
//
// GPUARR_TYPES(X)        X(number, type, size) for each type in question
// GPUARR_FINDS_ELEMENTS  1 to describe an array or a pointer by its elements
//
// For each, `answers` gets the position of the scalar type in the list below (or -1), the number
// of components, and the size. Vectors of half need an extension, and count as unknown.

#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define GPUARR_DOUBLE GPUARR_FAMILY
#else
#define GPUARR_DOUBLE(number, type, scalar, position)
#endif

// What an array or a pointer holds; any other type stays. Class 5 is "pointer", to which an array
// decays. Both branches must compile for every type, so the `*` stands outside the choice.
#if GPUARR_FINDS_ELEMENTS
#define GPUARR_ELEMENT(type)                                                                \
    __typeof__(*__builtin_choose_expr(__builtin_classify_type(*(type *)0) == 5, *(type *)0, \
                                      (type *)0))
#else
#define GPUARR_ELEMENT(type) type
#endif

#define GPUARR_TRY(number, type, candidate, position, width) \
    if (__builtin_types_compatible_p(type, candidate)) {     \
        gpuarr_answers[3 * number] = position;               \
        gpuarr_answers[3 * number + 1] = width;              \
    }

#define GPUARR_FAMILY(number, type, scalar, position) \
    GPUARR_TRY(number, type, scalar, position, 1)     \
    GPUARR_TRY(number, type, scalar##2, position, 2)  \
    GPUARR_TRY(number, type, scalar##3, position, 3)  \
    GPUARR_TRY(number, type, scalar##4, position, 4)  \
    GPUARR_TRY(number, type, scalar##8, position, 8)  \
    GPUARR_TRY(number, type, scalar##16, position, 16)

#define GPUARR_DESCRIBE_ELEMENT(number, type, size) \
    gpuarr_answers[3 * number] = -1;                \
    gpuarr_answers[3 * number + 1] = 1;             \
    gpuarr_answers[3 * number + 2] = size;          \
    GPUARR_FAMILY(number, type, char, 0)            \
    GPUARR_TRY(number, type, signed char, 0, 1)     \
    GPUARR_FAMILY(number, type, uchar, 1)           \
    GPUARR_FAMILY(number, type, short, 2)           \
    GPUARR_FAMILY(number, type, ushort, 3)          \
    GPUARR_FAMILY(number, type, int, 4)             \
    GPUARR_FAMILY(number, type, uint, 5)            \
    GPUARR_FAMILY(number, type, long, 6)            \
    GPUARR_FAMILY(number, type, ulong, 7)           \
    GPUARR_TRY(number, type, half, 8, 1)            \
    GPUARR_FAMILY(number, type, float, 9)           \
    GPUARR_DOUBLE(number, type, double, 10)

// Arrays of up to four dimensions are followed to their elements.
#define GPUARR_DESCRIBE(number, type, size)                 \
    {                                                       \
        typedef GPUARR_ELEMENT(type) gpuarr_type1;          \
        typedef GPUARR_ELEMENT(gpuarr_type1) gpuarr_type2;  \
        typedef GPUARR_ELEMENT(gpuarr_type2) gpuarr_type3;  \
        typedef GPUARR_ELEMENT(gpuarr_type3) gpuarr_type4;  \
        GPUARR_DESCRIBE_ELEMENT(number, gpuarr_type4, size) \
    }

__kernel void gpuarr_describe_types(__global int *gpuarr_answers) {
    GPUARR_TYPES(GPUARR_DESCRIBE)
}
