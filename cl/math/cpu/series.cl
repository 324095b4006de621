// The polynomials behind the functions in this folder, highest power first.
//
// Each is mpmath.chebyfit(f, interval, number of terms) at 120 digits, rounded to the type. With
// s = sqrt(z):
//
//     exp          (expm1(r) - r) / r^2             r in [-0.35, 0.35]
//     log          (2 atanh(s) / s - 2) / z         z in [0, 0.0295]
//     sin          (sin(s) / s - 1) / z             z in [0, 0.62]
//     cos          (cos(s) - 1 + z / 2) / z^2       z in [0, 0.62]
//     sinh         (sinh(s) / s - 1) / z            z in [0, 1]
//     tanh         (tanh(s) / s - 1) / z            z in [0, 0.390625]
//     arcsin       (asin(s) / s - 1) / z            z in [0, 0.25]
//     arctan       (atan(s) / s - 1) / z            z in [0, 0.25]
//     power_log2   2 atanh(s) / (s ln 2)            z in [0, 0.0295]
//     power_exp2   (2^r - 1) / r                    r in [-0.5, 0.5]
//     power_log    (log's f - 2 / 3) / z            z in [0, 0.0295]
#pragma once

static __constant float exp_series_f32[] = {
    0x1.a12a34p-13f, 0x1.6d491p-10f, 0x1.1110ep-7f, 0x1.5554e4p-5f, 0x1.555556p-3f, 0x1p-1f};
static __constant float log_series_f32[] = {
    0x1.dddbaap-3f, 0x1.245c08p-2f, 0x1.9999ecp-2f, 0x1.555556p-1f};
static __constant float sin_series_f32[] = {
    0x1.6db8acp-19f, -0x1.a01396p-13f, 0x1.11110ep-7f, -0x1.555556p-3f};
static __constant float cos_series_f32[] = {
    0x1.9bd314p-16f, -0x1.6c12c8p-10f, 0x1.555554p-5f};
static __constant float sinh_series_f32[] = {
    0x1.78a70ep-19f, 0x1.a009p-13f, 0x1.11111ep-7f, 0x1.555556p-3f};
static __constant float tanh_series_f32[] = {
    0x1.2c83cp-9f, -0x1.116a16p-7f, 0x1.64a976p-6f, -0x1.ba08c4p-5f, 0x1.1110eap-3f,
    -0x1.555556p-2f};
static __constant float arcsin_series_f32[] = {
    0x1.13fed4p-5f, 0x1.18f91ep-6f, 0x1.fd8da2p-6f, 0x1.6d5bbap-5f, 0x1.33343p-4f, 0x1.555554p-3f};
static __constant float arctan_series_f32[] = {
    0x1.5a2b0ep-5f, -0x1.51538ap-4f, 0x1.c2d782p-4f, -0x1.247348p-3f, 0x1.9998f2p-3f,
    -0x1.555556p-2f};

static __constant double exp_series_f64[] = {
    0x1.1f757121b6ff1p-29, 0x1.af5282aacdb2ep-26, 0x1.27e4da4034d22p-22, 0x1.71ddfff6573d6p-19,
    0x1.a01a01a72fbe1p-16, 0x1.a01a01ac9de9ep-13, 0x1.6c16c16c1624dp-10, 0x1.111111110ff8bp-7,
    0x1.5555555555556p-5, 0x1.5555555555557p-3, 0x1p-1};
static __constant double log_series_f64[] = {
    0x1.2b6776a1bf0b9p-3, 0x1.39fd25d62ab23p-3, 0x1.7462be245eae3p-3, 0x1.c71c62c42db89p-3,
    0x1.2492492e0b70cp-2, 0x1.99999999951f5p-2, 0x1.5555555555558p-1};
static __constant double sin_series_f64[] = {
    -0x1.ab13654fd392ap-41, 0x1.61217781a8ccdp-33, -0x1.ae6454093c147p-26, 0x1.71de3a545b148p-19,
    -0x1.a01a01a01990ap-13, 0x1.111111111111p-7, -0x1.5555555555555p-3};
static __constant double cos_series_f64[] = {
    -0x1.907999e6897e2p-37, 0x1.1eeb634b132cdp-29, -0x1.27e4fa1272706p-22, 0x1.a01a019f4a826p-16,
    -0x1.6c16c16c16955p-10, 0x1.5555555555555p-5};
static __constant double sinh_series_f64[] = {
    0x1.b41232cf9950fp-41, 0x1.611cb330c1fe8p-33, 0x1.ae6460fae3728p-26, 0x1.71de3a4e14f4p-19,
    0x1.a01a01a01ee7p-13, 0x1.11111111110fdp-7, 0x1.5555555555555p-3};
static __constant double tanh_series_f64[] = {
    0x1.b33642a122cddp-18, -0x1.05bbdae896297p-15, 0x1.8445870f6fe41p-14, -0x1.f243823c8c981p-13,
    0x1.3526e9ed54da1p-11, -0x1.7d9f6f23e8682p-10, 0x1.d6d39ae3905e2p-9, -0x1.226e3473dce5cp-7,
    0x1.664f487e0a749p-6, -0x1.ba1ba1ba0f126p-5, 0x1.11111111110a8p-3, -0x1.5555555555555p-2};
static __constant double arcsin_series_f64[] = {
    0x1.d72b2bc8155f8p-6, -0x1.e6aaa8a0a04ccp-7, 0x1.1d189408314eep-6, 0x1.65a9c4dfcf8b2p-8,
    0x1.52420b04b37bep-7, 0x1.782651caa6547p-7, 0x1.c9cf07674736ap-7, 0x1.1c4d35cf95421p-6,
    0x1.6e8bb1c8209a2p-6, 0x1.f1c71c1db0623p-6, 0x1.6db6db6e31f13p-5, 0x1.3333333332ecap-4,
    0x1.5555555555556p-3};
static __constant double arctan_series_f64[] = {
    -0x1.2dfbaab9786efp-7, 0x1.99b4e0c058248p-6, -0x1.37d750492dd9bp-5, 0x1.7b20b751c966ap-5,
    -0x1.ad44da04adea3p-5, 0x1.e1a7b2562efc5p-5, -0x1.110ea50256abfp-4, 0x1.3b138e6372dcap-4,
    -0x1.745d16026efd7p-4, 0x1.c71c71c01b24cp-4, -0x1.2492492488296p-3, 0x1.99999999998e1p-3,
    -0x1.5555555555555p-2};
static __constant double power_log2_series_f64[] = {
    0x1.21b8ad9ff3e29p-2, 0x1.4794d984b97a8p-2, 0x1.a61a3171a430cp-2, 0x1.2776c2906b728p-1,
    0x1.ec709dc53e5b7p-1, 0x1.71547652b825p1};
static __constant double power_exp2_series_f64[] = {
    0x1.63b2d7971923fp-20, 0x1.00c0e4e15189cp-16, 0x1.4308c7183d6a2p-13, 0x1.5d877598350dep-10,
    0x1.3b2ab70ad2565p-7, 0x1.c6b08da70cce3p-5, 0x1.ebfbdff82a734p-3, 0x1.62e42fef9cc69p-1};
static __constant double power_log_series_f64[] = {
    0x1.e0499f72e39b9p-4, 0x1.df7a2eafecf14p-4, 0x1.1118d458653bcp-3, 0x1.3b1395976d2fp-3,
    0x1.745d177b22bcfp-3, 0x1.c71c71c6ea01fp-3, 0x1.2492492492524p-2, 0x1.999999999999ap-2};

// multiply_add is one instruction where the CPU has it. Nothing relies on it rounding only once.
// Horner's rule is written out for up to 13 terms, because PoCL does not always unroll a loop.
#define HORNER_STEP(code, i) sum = i < count ? multiply_add_##code(sum, x, terms[i]) : sum;
#define HORNER_STEPS(code, i) \
    HORNER_STEP(code, i) HORNER_STEP(code, i + 1) HORNER_STEP(code, i + 2)
#define DEFINE_POLYNOMIAL(code)                                                                  \
    INLINE code##_t multiply_add_##code(code##_t a, code##_t b, code##_t c) {                    \
        _Pragma("OPENCL FP_CONTRACT ON") return a * b + c;                                       \
    }                                                                                            \
    INLINE code##_t polynomial_##code(code##_t x, __constant code##_t *terms, int count) {       \
        code##_t sum = terms[0];                                                                 \
        HORNER_STEPS(code, 1) HORNER_STEPS(code, 4) HORNER_STEPS(code, 7) HORNER_STEPS(code, 10) \
        return sum;                                                                              \
    }

DEFINE_POLYNOMIAL(f32)
DEFINE_POLYNOMIAL(f64)

#define POLYNOMIAL(code, terms, x) \
    JOIN(polynomial_, code)(x, terms, sizeof(terms) / sizeof(terms[0]))
#define SERIES(terms, x) POLYNOMIAL(REAL_CODE, JOIN(terms##_, REAL_CODE), x)
// x + x^3 P(x^2), the form of every odd function here.
#define ODD_SERIES(terms, x) MULTIPLY_ADD(x * (x * x), SERIES(terms, x * x), x)
#define MULTIPLY_ADD REAL_FN(multiply_add)

// Adding this rounds a small number to a whole one, which then stands in the low bits of the sum.
#define SHIFTER BY_PRECISION(SHIFTER_f32, SHIFTER_f64)
#define SHIFTER_f32 0x1.8p23f
#define SHIFTER_f64 0x1.8p52

// The first `count` significant bits of x. Products of such short numbers are exact.
#define LEADING_BITS(count, x) FROM_BITS(TO_BITS(x) & (~(BITS)0 << (FRACTION_BITS + 1 - (count))))

// ln 2 as a sum whose first part is short, so that its product with an exponent is exact.
#define LN2_HIGH BY_PRECISION(0x1.62ep-1f, 0x1.62e42ffp-1)
#define LN2_LOW BY_PRECISION(0x1.0bfbe8p-15f, -0x1.718432a1b0e26p-35)
