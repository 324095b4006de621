// The product of floats, which overflows or vanishes where multiplying them in turn would.
//
// A plain tree of products does not: in 0 * 1 * 2 * ... * 99 the later parts are infinite by
// themselves, and 0 times infinity is NaN. So the operand, seen as (outer, length, inner), is cut
// along its length into parts of DEPTH elements, and one work-item takes each:
//
// - The first part is multiplied in turn, and gives a plain number.
// - Each later part gives a fraction and a power of two, which cannot overflow. It also notes how
//   far its running product rose and fell.
//
// The next launch treats these results in the same way, until only a first part is left.
//
// ELEMENT, PART  the codes of the dtype and of its real parts, whose cl/math files come first
// IS_COMPLEX
// DEPTH
#define MATH_CODE ELEMENT
#define REAL_CODE PART
#include "linalg/parts.cl"

#define FARTHEST (1 << 28)  // Exponents stop here, so that their sums fit an int.

typedef struct {
    long items, length, inner, parts;
    long offset;       // Of the operand in its buffer.
    long reads_parts;  // Whether the operand is the result of an earlier launch.
    long has_initial;
} Work;

// What a part has beside its fraction. Its running product reached 2^HIGHEST, and fell below
// 2^LOWEST. ROSE_LAST says in which order.
typedef int4 Powers;
#define EXPONENT x
#define HIGHEST y
#define LOWEST z
#define ROSE_LAST w

INLINE int exponent_of(const NUM value) {
    return (int)((TO_BITS(largest_part(value)) & ~SIGN_MASK) >> FRACTION_BITS) - EXPONENT_BIAS;
}

// Moves a power of two from `value` to `exponent`. Zero, infinity and NaN stay as they are.
INLINE NUM split(const NUM value, int *exponent) {
    const int shift = clamp(exponent_of(value), 1 - EXPONENT_BIAS, EXPONENT_BIAS - 1);
    *exponent += shift;
    return value * FROM_BITS((BITS)(EXPONENT_BIAS - shift) << FRACTION_BITS);
}

INLINE int is_ordinary(const NUM value) { return FN(isfinite)(value) & (largest_part(value) != 0); }

// The running product `total`, after the factors of a part.
INLINE NUM after_part(const NUM total, const NUM fraction, const Powers part) {
    if (!is_ordinary(total)) return FN(multiply)(total, fraction);
    int exponent = 0;
    const NUM scaled = split(total, &exponent);
    const int level = exponent + exponent_of(scaled);
    const int overflows = level + part.HIGHEST > EXPONENT_BIAS;
    const int vanishes = level + 1 + part.LOWEST <= -(EXPONENT_BIAS + FRACTION_BITS);
    const NUM product = FN(multiply)(scaled, fraction);
    // Whichever happened first decides: a running product stays infinite, or zero.
    if (vanishes & (!overflows | part.ROSE_LAST)) return product * (REAL)0;
    if (overflows & !is_ordinary(product)) return product * REAL_INFINITY;
    return ldexp(product, overflows ? 4 * EXPONENT_BIAS : exponent + part.EXPONENT);
}

// The powers of a part with the given `fraction`, once the `next` part is joined on.
INLINE Powers joined(Powers powers, const NUM fraction, const Powers next) {
    const int level = powers.EXPONENT + exponent_of(fraction);
    const int highest = level + next.HIGHEST, lowest = level + 1 + next.LOWEST;
    const int counts = is_ordinary(fraction);
    const int rises = counts & (highest > powers.HIGHEST), falls = counts & (lowest < powers.LOWEST);
    powers.HIGHEST = rises ? highest : powers.HIGHEST;
    powers.LOWEST = falls ? lowest : powers.LOWEST;
    powers.ROSE_LAST = rises & falls ? next.ROSE_LAST : rises | falls ? rises : powers.ROSE_LAST;
    powers.EXPONENT += next.EXPONENT;
    return powers;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
void ordered_product(const Work work, __global const NUM *initial, __global const NUM *values,
                     __global const Powers *powers, __global NUM *results,
                     __global Powers *result_powers) {
    const long item = get_global_id(0);
    if (item >= work.items) return;
    const long row = item / work.inner, outer = row / work.parts;
    const long begin = (row - outer * work.parts) * DEPTH;
    const long first = work.offset + (outer * work.length + begin - row) * work.inner + item;
    const int count = work.length - begin < DEPTH ? work.length - begin : DEPTH;

    NUM total = from_real(1);
    if (begin == 0) {
        if (work.reads_parts) {
            total = values[first];
            for (int i = 1; i < count; i++) {
                const long at = first + i * work.inner;
                total = after_part(total, values[at], powers[at]);
            }
        } else {
            if (work.has_initial) total = *initial;
            for (int i = 0; i < count; i++)
                total = FN(multiply)(total, values[first + i * work.inner]);
        }
        results[item] = total;
        return;
    }

    if (!work.reads_parts) {  // Most parts stay within range as they are.
        REAL highest = 1, lowest = 1;
#pragma unroll 8
        for (int i = 0; i < count; i++) {
            total = FN(multiply)(total, values[first + i * work.inner]);
            const REAL size = largest_part(total);
            highest = size > highest ? size : highest;
            lowest = size < lowest ? size : lowest;
        }
        if (is_ordinary(total) & (lowest > REAL_SMALLEST_NORMAL)) {
            int exponent = 0;
            results[item] = split(total, &exponent);
            result_powers[item] = (Powers)(exponent, exponent_of(from_real(highest)),
                                           exponent_of(from_real(lowest)) + 1, 0);
            return;
        }
        total = from_real(1);
    }

    Powers own = (Powers)(0, 0, 0, 0);
    for (int i = 0; i < count; i++) {
        NUM factor = values[first + i * work.inner];
        Powers next;
        if (work.reads_parts) {
            next = powers[first + i * work.inner];
        } else {
            int exponent = 0;
            factor = split(factor, &exponent);
            exponent *= is_ordinary(factor);
            next = (Powers)(exponent, exponent, exponent + 1, 0);
        }
        own = joined(own, total, next);
        int exponent = own.EXPONENT;
        total = split(FN(multiply)(total, factor), &exponent);
        own.EXPONENT = clamp(exponent, -FARTHEST, FARTHEST);
    }
    results[item] = total;
    result_powers[item] = clamp(own, (Powers)(-FARTHEST), (Powers)(FARTHEST));
}
