// Writes an angle as quadrant * pi / 2 + rest, with the rest at most pi / 4 in size.
//
// Near a multiple of pi / 2 most of the angle cancels. So pi / 2 is taken away in parts that are
// short enough for their products with the quadrant to be exact, up to QUADRANT_LIMIT.
#pragma once

#define QUADRANT_LIMIT BY_PRECISION(0x1p28f, 0x1p20)
#define TWO_OVER_PI 0x1.45f306dc9c883p-1

typedef struct {
    float rest;
    uint quadrant;
} Angle_f32;

typedef struct {
    double rest;
    ulong quadrant;
} Angle_f64;

INLINE Angle_f32 split_angle_f32(float x) {
    double shifted = multiply_add_f64(x, TWO_OVER_PI, SHIFTER_f64), k = shifted - SHIFTER_f64;
    double rest = multiply_add_f64(k, -0x1.921fb5p0, x);
    Angle_f32 angle;
    angle.rest = (float)multiply_add_f64(k, -0x1.110b4611a6263p-26, rest);
    angle.quadrant = (uint)as_ulong(shifted);
    return angle;
}

INLINE Angle_f64 split_angle_f64(double x) {
    double shifted = multiply_add_f64(x, TWO_OVER_PI, SHIFTER_f64), k = shifted - SHIFTER_f64;
    double second = k * 0x1.0b4611a6p-34, third = k * 0x1.3198a2ep-69;
    double after_first = multiply_add_f64(k, -0x1.921fb544p0, x);
    double after_second = after_first - second, after_third = after_second - third;
    double lost = ((after_first - after_second) - second) + ((after_second - after_third) - third);
    Angle_f64 angle;
    angle.rest = after_third + multiply_add_f64(k, -0x1.b839a252049c1p-104, lost);
    angle.quadrant = as_ulong(shifted);
    return angle;
}
