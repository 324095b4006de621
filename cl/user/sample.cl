// Stands for a user's own program in `gpuarr selftest`. Each group reverses and scales its part.
typedef float real;
__kernel void reverse(__global real *x, real factor, __local real *held) {
    held[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = factor * held[get_local_size(0) - 1 - get_local_id(0)];
}
