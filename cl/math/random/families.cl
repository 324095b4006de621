// Template for float32 and float64: every family of distributions, after those that it uses.
#include "math/random/uniform_normal.cl"
#include "math/random/elementary.cl"
#include "math/random/inversion.cl"
#include "math/random/rejection.cl"
#include "math/random/counts.cl"
