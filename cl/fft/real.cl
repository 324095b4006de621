// A real line of 2n numbers is transformed as n complex ones, its "pairs". Element k of its
// spectrum and of the pairs' spectrum each follow from elements k and n - k of the other.
// The roots have the order 2n, and the direction of the transform.
#pragma once
#include "fft/roots.cl"

#define FROM_REAL 1
#define TO_REAL 2

INLINE complex_t mix_mirrored(complex_t own, complex_t mirrored, complex_t factor) {
    return own + conjugate(mirrored) + times(own - conjugate(mirrored), factor);
}

// Twice element k of the real line's spectrum, for k up to and including n.
INLINE complex_t from_pairs(complex_t own, complex_t mirrored, uint k, uint n, Roots roots) {
    const complex_t value = mix_mirrored(own, mirrored, conjugate(root(roots, k).yx));
    return (complex_t)(value.x, k == 0 || k == n ? 0 : value.y);
}

// Twice element k of the pairs' spectrum. As in NumPy, both ends of `spectrum` count as real.
INLINE complex_t to_pairs(__global const complex_t *spectrum, uint k, uint n, Roots roots) {
    complex_t own = spectrum[k], mirrored = spectrum[n - k];
    if (k == 0) own.y = mirrored.y = 0;
    return mix_mirrored(own, mirrored, conjugate(root(roots, k)).yx);
}
