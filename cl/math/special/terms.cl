// Template: what the polynomials and rational functions in series/ are written in.

#if HAS_FMA
#define MAD(a, b, c) INSTRUCTION(fma)((NUM)(a), (NUM)(b), (NUM)(c))
#else
#define MAD(a, b, c) ((a) * (b) + (c))
#endif

// Horner's rule in x, highest power first. The rows of a table are the terms of a polynomial in y.
#define FIRST(term) sum = term;
#define TERM(term) sum = MAD(sum, x, term);
#define END_OF_TOP top = sum;
#define END_OF_ROW total = MAD(total, y, sum);

// Not yet divided, so that a choice between several costs only one division.
#define FRACTION FN(Fraction)
typedef struct {
    NUM top, bottom;
} FN(Fraction);

INLINE FRACTION FN(fraction_of)(NUM top, NUM bottom) {
    FRACTION fraction;
    fraction.top = top;
    fraction.bottom = bottom;
    return fraction;
}

INLINE NUM FN(quotient)(FRACTION fraction) { return FN(divide)(fraction.top, fraction.bottom); }

INLINE NUM FN(quotient_of_either)(int is_first, FRACTION first, FRACTION second) {
    return FN(divide)(is_first ? first.top : second.top, is_first ? first.bottom : second.bottom);
}

// The smaller of the two. A NaN in x passes through.
INLINE NUM FN(at_most)(NUM x, NUM limit) { return x > limit ? limit : x; }
