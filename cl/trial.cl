// The smallest kernel that shows whether a driver can compile, link and run.

__kernel void add_one(__global int *values) { values[get_global_id(0)] += 1; }
