// A function made by gpuarr.elementwise, from a string.Template. It precedes all other code, so
// that the user's names cannot meet the macros of the skeletons.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF

static inline __attribute__((always_inline)) $result $name($parameters) {
    typedef $common T;
$body
$last_resort
}
