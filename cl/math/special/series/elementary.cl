// Template, written by `python -m tools.special.series`.

// log(2)
#define LOG_OF_TWO BY_PRECISION(0x1.62e43p-1f, 0x1.62e42fefa39efp-1)
#define LOG_OF_TWO_REST BY_PRECISION(-0x1.05c61p-29f, 0x1.abc9e3b39803fp-56)

// 2 / 3
#define TWO_THIRDS BY_PRECISION(0x1.555556p-1f, 0x1.5555555555555p-1)
#define TWO_THIRDS_REST BY_PRECISION(-0x1.555556p-26f, 0x1.5555555555555p-55)

// (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, for x = s^2 up to 0.03.
INLINE NUM FN(atanh_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.87f484p-3f) TERM(0x1.c6bd6ep-3f) TERM(0x1.249292p-2f) TERM(0x1.99999ap-2f),
        FIRST(0x1.e129e13dda9d4p-4) TERM(0x1.df6489d10ab7p-4) TERM(0x1.11193cbd5922fp-3)
        TERM(0x1.3b1393a7b6ea2p-3) TERM(0x1.745d177fd080ap-3) TERM(0x1.c71c71c6e4ae7p-3)
        TERM(0x1.2492492492535p-2) TERM(0x1.999999999999ap-2))
    return sum;
}

// (sin(pi s) / (pi s) - 1) / x, for x = s^2 up to 1/4.
INLINE NUM FN(sinc_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(-0x1.2781a6p-9f) TERM(0x1.ac13eap-6f) TERM(-0x1.86a7f2p-3f) TERM(0x1.9f9cb2p-1f)
        TERM(-0x1.a51a66p0f),
        FIRST(0x1.08060e4febb1dp-22) TERM(-0x1.d3f2254c40d8cp-18) TERM(0x1.3746c45b98fbap-13)
        TERM(-0x1.33816a03139a4p-9) TERM(0x1.ac6805cdea753p-6) TERM(-0x1.86a8e4720c691p-3)
        TERM(0x1.9f9cb402bc45cp-1) TERM(-0x1.a51a6625307d3p0))
    return sum;
}
