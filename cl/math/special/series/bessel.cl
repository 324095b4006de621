// Template, written by `python -m tools.special.series`.

// j0(s), for x = s^2 up to 4.
INLINE NUM FN(j0_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(-0x1.0a8a6ep-24f) TERM(0x1.c5451ap-18f) TERM(-0x1.c70be6p-12f) TERM(0x1.ffff76p-7f)
        TERM(-0x1.fffffcp-3f) TERM(0x1p0f),
        FIRST(-0x1.fb5c1dc61d746p-56) TERM(0x1.51b3be44ef67cp-47) TERM(-0x1.5227ff777cbadp-39)
        TERM(0x1.02e85546a996p-31) TERM(-0x1.2345677091453p-24) TERM(0x1.c71c71c6a9fc7p-18)
        TERM(-0x1.c71c71c71b432p-12) TERM(0x1.fffffffffffcdp-7) TERM(-0x1p-2) TERM(0x1p0))
    return sum;
}

// (y0(s) - 2 / pi (log(s) j0(s))), for x = s^2 up to 4.
INLINE NUM FN(y0_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.9af794p-24f) TERM(-0x1.3d962p-17f) TERM(0x1.1a5b22p-11f) TERM(-0x1.075af2p-6f)
        TERM(0x1.6bbcb2p-3f) TERM(-0x1.2e4d6ap-4f),
        FIRST(0x1.dd528a02d0629p-55) TERM(-0x1.30ac6a855e8a5p-46) TERM(0x1.23924e8898f7ep-38)
        TERM(-0x1.a6ee718ddcb7dp-31) TERM(0x1.bce4a5e83e57ep-24) TERM(-0x1.3e997941d57a5p-17)
        TERM(0x1.1a6206b7b90ffp-11) TERM(-0x1.075b1bbf41356p-6) TERM(0x1.6bbcb41034286p-3)
        TERM(-0x1.2e4d699cbd01fp-4))
    return sum;
}

// Hankel's P(0, s), for x = 1 / s^2 up to 1/4.
INLINE FRACTION FN(hankel_p0)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.ef4042p2f) TERM(0x1.e7f56cp4f) TERM(0x1.a99bdp3f) TERM(0x1p0f) END_OF_TOP
        FIRST(0x1.1f67ecp3f) TERM(0x1.f536e8p4f) TERM(0x1.abdbc8p3f) TERM(0x1p0f),
        FIRST(0x1.80a52452f34p20) TERM(0x1.7827a5a77956ap24) TERM(0x1.e422081c418b7p25)
        TERM(0x1.971e249d095c5p25) TERM(0x1.1d700f660884bp24) TERM(0x1.7519bea17315cp21)
        TERM(0x1.dbe37558d958cp17) TERM(0x1.26904ae3233cfp13) TERM(0x1.48864724430eep7)
        TERM(0x1p0) END_OF_TOP FIRST(0x1.f7b36f43cd229p20) TERM(0x1.9c0ad530084d9p24)
        TERM(0x1.f8471657b6e19p25) TERM(0x1.9f5f273c95cacp25) TERM(0x1.206298d7cb0dp24)
        TERM(0x1.7714365327e61p21) TERM(0x1.dd2650de15e05p17) TERM(0x1.26ebd51725795p13)
        TERM(0x1.48aa4724430eap7) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// Hankel's Q(0, s) times s, for x = 1 / s^2 up to 1/4.
INLINE FRACTION FN(hankel_q0)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(-0x1.b2778cp0f) TERM(-0x1.84ae6cp2f) TERM(-0x1.0c016cp1f) TERM(-0x1.fffffep-4f)
        END_OF_TOP FIRST(0x1.c5c5a2p4f) TERM(0x1.c78314p5f) TERM(0x1.15611cp4f) TERM(0x1p0f),
        FIRST(-0x1.52c1e9a2f64bp23) TERM(-0x1.dc2f3cff1463ap25) TERM(-0x1.44dcfa7ba5728p26)
        TERM(-0x1.4e7a0e09fb9f6p25) TERM(-0x1.36e938c328f0fp23) TERM(-0x1.1c015a9f8f25p20)
        TERM(-0x1.0732d0e7b3b1dp16) TERM(-0x1.e83a0effa2944p10) TERM(-0x1.a26a77659bce1p4)
        TERM(-0x1.fffffffffffffp-4) END_OF_TOP FIRST(0x1.9906bde6ece9bp22)
        TERM(0x1.6f0611e714585p27) TERM(0x1.5596aee7473adp29) TERM(0x1.88cb4291097e8p29)
        TERM(0x1.731c030da8cf2p28) TERM(0x1.4943f2c29ddbep26) TERM(0x1.250309f999178p23)
        TERM(0x1.0b860cbbdcab6p19) TERM(0x1.ec02eeb77920dp13) TERM(0x1.a39677659bcb7p7)
        TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// i0(s), for x = s^2 up to 64.
INLINE NUM FN(i0_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.074a8ap-54f) TERM(0x1.a441f2p-48f) TERM(0x1.727fdep-39f) TERM(0x1.fc74p-32f)
        TERM(0x1.2411a2p-24f) TERM(0x1.c6f46p-18f) TERM(0x1.c720aap-12f) TERM(0x1.ffff96p-7f)
        TERM(0x1.000004p-2f) TERM(0x1p0f),
        FIRST(0x1.1ca0bcbe369a2p-110) TERM(0x1.1098219aa03c4p-101) TERM(0x1.f29e2ffa54a34p-92)
        TERM(0x1.40a664ecc4be7p-82) TERM(0x1.69e60b773df99p-73) TERM(0x1.55ff4f7e5a3c1p-64)
        TERM(0x1.0b3153c376339p-55) TERM(0x1.522a412a3950fp-47) TERM(0x1.522a44214e99dp-39)
        TERM(0x1.02e85c06cc6a9p-31) TERM(0x1.23456789c5b2fp-24) TERM(0x1.c71c71c71a97bp-18)
        TERM(0x1.c71c71c71c858p-12) TERM(0x1.ffffffffffff3p-7) TERM(0x1p-2) TERM(0x1p0))
    return sum;
}

// i0e(s) sqrt(s), for x = 16 / s - 1 from -1 to 1.
INLINE NUM FN(i0_tail)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.84ebccp-22f) TERM(0x1.b80022p-20f) TERM(0x1.74e186p-17f) TERM(0x1.1d8a38p-13f)
        TERM(0x1.b87988p-9f) TERM(0x1.9bd428p-2f),
        FIRST(-0x1.5ff7ade82c8ecp-36) TERM(0x1.9be4b67f37b81p-34) TERM(0x1.4cc981ab090c9p-33)
        TERM(-0x1.6cad6c13ef52ap-31) TERM(-0x1.383a6672511a3p-31) TERM(0x1.2df1946675491p-29)
        TERM(0x1.a068c7d68cdc3p-30) TERM(-0x1.3a6edd94aaba6p-28) TERM(-0x1.e137beb5ef163p-29)
        TERM(0x1.c2cfe9c908501p-28) TERM(0x1.036962078309bp-27) TERM(-0x1.5a37b2c7779a7p-28)
        TERM(-0x1.ccb0f8a3d526cp-27) TERM(-0x1.d6aeb27329fep-28) TERM(0x1.039188e337c7bp-27)
        TERM(0x1.72815ea80070dp-26) TERM(0x1.51ce87292ba92p-25) TERM(0x1.7d0d0cc5986dbp-24)
        TERM(0x1.3f49a79ce42b3p-22) TERM(0x1.8e513c2fac2afp-20) TERM(0x1.75e5ee71a568ep-17)
        TERM(0x1.1daa72b5cffacp-13) TERM(0x1.b87969bb93b83p-9) TERM(0x1.9bd428ad249a5p-2))
    return sum;
}

// j1(s) / s, for x = s^2 up to 4.
INLINE NUM FN(j1_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(-0x1.68f1cp-28f) TERM(0x1.6b1c0ap-21f) TERM(-0x1.c71416p-15f) TERM(0x1.555534p-9f)
        TERM(-0x1p-4f) TERM(0x1p-1f),
        FIRST(0x1.1db2905723022p-51) TERM(-0x1.51b98e4d941b8p-43) TERM(0x1.27e32c888c37bp-35)
        TERM(-0x1.845c815a7359bp-28) TERM(0x1.6c16c15368aa8p-21) TERM(-0x1.c71c71c6cd5c4p-15)
        TERM(0x1.5555555554d59p-9) TERM(-0x1.fffffffffffecp-5) TERM(0x1p-1))
    return sum;
}

// (y1(s) - 2 / pi (log(s) j1(s) - 1 / s)) / s, for x = s^2 up to 4.
INLINE NUM FN(y1_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.1a8ccap-27f) TERM(-0x1.098992p-20f) TERM(0x1.2c751ep-14f) TERM(-0x1.835b4cp-9f)
        TERM(0x1.bd3974p-5f) TERM(-0x1.918662p-3f),
        FIRST(0x1.83e8fe9a752c6p-59) TERM(-0x1.141d30ee3d223p-50) TERM(0x1.2a4c6727def9p-42)
        TERM(-0x1.f0ce2a7d80527p-35) TERM(0x1.32e5a4ca5dcb9p-27) TERM(-0x1.0a780ac7495b8p-20)
        TERM(0x1.2c7dbffcde1c9p-14) TERM(-0x1.835b97894be45p-9) TERM(0x1.bd3975c75b4a7p-5)
        TERM(-0x1.91866143cbc8ap-3))
    return sum;
}

// Hankel's P(1, s), for x = 1 / s^2 up to 1/4.
INLINE FRACTION FN(hankel_p1)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.ebcc2p2f) TERM(0x1.bd5c8ep4f) TERM(0x1.960dccp3f) TERM(0x1p0f) END_OF_TOP
        FIRST(0x1.703a5ep2f) TERM(0x1.a815fap4f) TERM(0x1.924dd6p3f) TERM(0x1p0f),
        FIRST(0x1.b08b6c2bcff5dp20) TERM(0x1.51b3c86ea7fddp24) TERM(0x1.a67594bce79a7p25)
        TERM(0x1.67505065e34edp25) TERM(0x1.0173608d5889cp24) TERM(0x1.588e5421be2a6p21)
        TERM(0x1.c1931cef1db15p17) TERM(0x1.1c28cde3ece5bp13) TERM(0x1.42fadd4e5530ap7)
        TERM(0x1p0) END_OF_TOP FIRST(0x1.033fea0d7ed92p20) TERM(0x1.1ce5d9f0cb7e1p24)
        TERM(0x1.8856223900ebfp25) TERM(0x1.5abe3723f53a2p25) TERM(0x1.f9bff6375df57p23)
        TERM(0x1.556ce17b10175p21) TERM(0x1.bf8ab5c8ee5f7p17) TERM(0x1.1b92abbc30228p13)
        TERM(0x1.42bedd4e5531p7) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// Hankel's Q(1, s) times s, for x = 1 / s^2 up to 1/4.
INLINE FRACTION FN(hankel_q1)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.66953ep2f) TERM(0x1.16aa74p4f) TERM(0x1.85b1ep2f) TERM(0x1.8p-2f) END_OF_TOP
        FIRST(0x1.569fccp4f) TERM(0x1.91ca7cp5f) TERM(0x1.082bcap4f) TERM(0x1p0f),
        FIRST(0x1.b421ad1a5245cp20) TERM(0x1.77c83a9067ecfp24) TERM(0x1.a5b5c8d00f722p25)
        TERM(0x1.362ce0fcb78dbp25) TERM(0x1.7e284e6f1d57p23) TERM(0x1.b8f75e611f5e1p20)
        TERM(0x1.f2c94050cfa48p16) TERM(0x1.12fe683143f1fp12) TERM(0x1.1255a62174d4cp6)
        TERM(0x1.7ffffffffffffp-2) END_OF_TOP FIRST(0x1.0d0ad194ff908p23)
        TERM(0x1.3fec04032cb4ap26) TERM(0x1.3cfd161fab209p27) TERM(0x1.b85e67b9c6236p26)
        TERM(0x1.077295dffc2dp25) TERM(0x1.2b3c0ddefaf56p22) TERM(0x1.4f8b0a4ec5ec3p18)
        TERM(0x1.70334a594be64p13) TERM(0x1.6e53882c9bc28p7) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// i1(s) / s, for x = s^2 up to 64.
INLINE NUM FN(i1_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.957be4p-59f) TERM(0x1.94dadep-52f) TERM(0x1.6c2392p-43f) TERM(0x1.23e9e2p-35f)
        TERM(0x1.8516b8p-28f) TERM(0x1.6c02dep-21f) TERM(0x1.c71ec6p-15f) TERM(0x1.555534p-9f)
        TERM(0x1.000002p-4f) TERM(0x1p-1f),
        FIRST(0x1.0cd2d5f0fb854p-105) TERM(0x1.da1a12674b201p-97) TERM(0x1.959a782056da4p-87)
        TERM(0x1.e0e2db7ce5e76p-78) TERM(0x1.f19eff635f1e2p-69) TERM(0x1.ab7eedf727438p-60)
        TERM(0x1.2c9780f4d1188p-51) TERM(0x1.522a40fdb8413p-43) TERM(0x1.27e4fb9ea4e12p-35)
        TERM(0x1.845c8a0a31785p-28) TERM(0x1.6c16c16c35382p-21) TERM(0x1.c71c71c71adf2p-15)
        TERM(0x1.55555555555fep-9) TERM(0x1.ffffffffffff9p-5) TERM(0x1p-1))
    return sum;
}

// i1e(s) sqrt(s), for x = 16 / s - 1 from -1 to 1.
INLINE NUM FN(i1_tail)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(-0x1.c5be2ap-22f) TERM(-0x1.0dbff6p-19f) TERM(-0x1.f7627cp-17f)
        TERM(-0x1.cba0f8p-13f) TERM(-0x1.3f796cp-7f) TERM(0x1.8ebe78p-2f),
        FIRST(0x1.53944405ec6c4p-36) TERM(-0x1.ace80022d3f8cp-34) TERM(-0x1.3e143c26eee42p-33)
        TERM(0x1.7c43d81d72cf1p-31) TERM(0x1.295ae8153d266p-31) TERM(-0x1.3bb1bd2c9d74bp-29)
        TERM(-0x1.8fe8b3fa0c22bp-30) TERM(0x1.4a94505bf1403p-28) TERM(0x1.d8e1d81c2683ep-29)
        TERM(-0x1.dfec7f4bafa1cp-28) TERM(-0x1.06e148bab1101p-27) TERM(0x1.805f55cf6a37ep-28)
        TERM(0x1.e252cab6e71f9p-27) TERM(0x1.d60d176450a02p-28) TERM(-0x1.219a5e52f7e47p-27)
        TERM(-0x1.91e15312c5b5ap-26) TERM(-0x1.7279cd9768ff9p-25) TERM(-0x1.ad8b35a38247cp-24)
        TERM(-0x1.7613802ce9726p-22) TERM(-0x1.ec8e123eadb42p-20) TERM(-0x1.f89c2305de9cp-17)
        TERM(-0x1.cbc54df1d5ad6p-13) TERM(-0x1.3f796198ee62fp-7) TERM(0x1.8ebe783a8403p-2))
    return sum;
}
