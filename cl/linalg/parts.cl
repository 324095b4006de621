// The parts of a NUM, which is a REAL or, with IS_COMPLEX, a pair of them.
#pragma once

#if IS_COMPLEX
INLINE NUM from_real(REAL x) { return (NUM)(x, 0); }
INLINE REAL real_part(NUM z) { return z.x; }
INLINE REAL imaginary_part(NUM z) { return z.y; }
INLINE REAL largest_part(NUM z) { return fmax(fabs(z.x), fabs(z.y)); }
#else
INLINE NUM from_real(REAL x) { return x; }
INLINE REAL real_part(NUM x) { return x; }
INLINE REAL imaginary_part(NUM x) { return 0; }
INLINE REAL largest_part(NUM x) { return x < 0 ? -x : x; }
#endif
