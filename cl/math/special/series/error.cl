// Template, written by `python -m tools.special.series`.

// erf(s) / s - 1, for x = s^2 up to 0.8.
INLINE NUM FN(erf_series)(NUM x) {
    NUM sum;
    BY_PRECISION(
        FIRST(0x1.670a54p-14f) TERM(-0x1.acfb0cp-11f) TERM(0x1.550b5p-8f) TERM(-0x1.b8141ap-6f)
        TERM(0x1.ce2e36p-4f) TERM(-0x1.812744p-2f) TERM(0x1.06eba8p-3f),
        FIRST(-0x1.d5015b2ea84adp-31) TERM(0x1.e341e70637766p-27) TERM(-0x1.5d933f1565ecfp-23)
        TERM(0x1.b9b8f8e27bd4dp-20) TERM(-0x1.f4cf6ee875071p-17) TERM(0x1.f9a306907b8dp-14)
        TERM(-0x1.c02db31020a37p-11) TERM(0x1.565bcd09ece6fp-8) TERM(-0x1.b82ce3126ec4p-6)
        TERM(0x1.ce2f21a0426e9p-4) TERM(-0x1.812746b0379e1p-2) TERM(0x1.06eba8214db69p-3))
    return sum;
}

// erfcx(x), from 0 to 2^12 or 2^27.
INLINE FRACTION FN(erfcx_fraction)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.26e528p-6f) TERM(0x1.2282d4p-3f) TERM(0x1.17c99cp-1f) TERM(0x1.3a7632p0f)
        TERM(0x1.9a987p0f) TERM(0x1p0f) END_OF_TOP FIRST(0x1.055812p-5f) TERM(0x1.01756ep-2f)
        TERM(0x1.f813dep-1f) TERM(0x1.26c632p1f) TERM(0x1.a7dc28p1f) TERM(0x1.5dbaeep1f)
        TERM(0x1p0f),
        FIRST(-0x1.9b976c63c8fdfp-86) TERM(0x1.5af3f666cc594p-16) TERM(0x1.c3ca3d6d8b0c3p-12)
        TERM(0x1.2354d3ffaecp-8) TERM(0x1.e282a767197b6p-6) TERM(0x1.19aedcf5b31bfp-3)
        TERM(0x1.e22d53489f671p-2) TERM(0x1.31c12d83e1e6p0) TERM(0x1.1bdcc37716933p1)
        TERM(0x1.72a7bd2e0b319p1) TERM(0x1.35dd6c74ea867p1) TERM(0x1p0) END_OF_TOP
        FIRST(0x1.337aa46d27f48p-15) TERM(0x1.906372470c2bfp-11) TERM(0x1.02c9470cc1254p-7)
        TERM(0x1.aebde0f46d18dp-5) TERM(0x1.fb4d0dcad1494p-3) TERM(0x1.b87c579acb3e5p-1)
        TERM(0x1.1e125e2aea1cdp1) TERM(0x1.14aa22b572a8ap2) TERM(0x1.850b80535af92p2)
        TERM(0x1.79a33434df58dp2) TERM(0x1.c64c26f6ff622p1) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// erfinv(y) / y, for x = -log(1 - y^2) up to 3.5.
INLINE FRACTION FN(erfinv_middle)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.791b8p-10f) TERM(0x1.8128c6p-6f) TERM(0x1.a4cc7p-3f) TERM(0x1.c5bf88p-1f)
        END_OF_TOP FIRST(0x1.34a3f6p-15f) TERM(-0x1.ecf6d2p-11f) TERM(0x1.5d966cp-6f)
        TERM(-0x1.eac2dap-6f) TERM(0x1p0f),
        FIRST(0x1.42ce550cafb16p-22) TERM(0x1.457d42f0ecf81p-17) TERM(0x1.52b42c5349bdep-13)
        TERM(0x1.d5cfa40efa609p-10) TERM(0x1.d5a173f83f0dp-7) TERM(0x1.516b7a7b59169p-4)
        TERM(0x1.5076af3ef1c2ep-2) TERM(0x1.c5bf891b4ef6ap-1) END_OF_TOP
        FIRST(0x1.a2ed1b3d91e6cp-27) TERM(0x1.51770d09d183cp-19) TERM(0x1.0c2c49d2b67c2p-15)
        TERM(0x1.8bbb05a16f267p-11) TERM(0x1.01a77835f5801p-8) TERM(0x1.a5084e71cc38bp-5)
        TERM(0x1.be4dc793e378ep-4) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}

// erfinv(y), for x = sqrt(-log(1 - y)) - 2 from 0 to as far as 1 - y can be held.
INLINE FRACTION FN(erfinv_tail)(NUM x) {
    NUM top, sum;
    BY_PRECISION(
        FIRST(0x1.84872p-6f) TERM(0x1.49117ap-2f) TERM(0x1.6c2842p0f) TERM(0x1.4a615ep1f)
        TERM(0x1.ab0e64p0f) END_OF_TOP FIRST(0x1.eb7edcp-23f) TERM(0x1.844afp-6f)
        TERM(0x1.19253cp-2f) TERM(0x1.d60f9ep-1f) TERM(0x1p0f),
        FIRST(0x1.85f64e75bad77p-28) TERM(0x1.f43de17c43fd4p-21) TERM(0x1.a86fba053f8bep-15)
        TERM(0x1.4d177875a754ep-10) TERM(0x1.1a82592699da8p-6) TERM(0x1.1c62e0e35c044p-3)
        TERM(0x1.68173e93c7debp-1) TERM(0x1.2753f167df401p1) TERM(0x1.3a3fdd349229ep2)
        TERM(0x1.a3c0e86f7e23ap2) TERM(0x1.4063cf2a81de7p2) TERM(0x1.ab0e63b50a61cp0) END_OF_TOP
        FIRST(0x1.5f20ce1085be5p-55) TERM(0x1.85f5e9a7d598p-28) TERM(0x1.ee2784fe38912p-21)
        TERM(0x1.9925dd80777abp-15) TERM(0x1.341dfc14c8c2dp-10) TERM(0x1.eb28b8473a489p-7)
        TERM(0x1.c59ec7c5936p-4) TERM(0x1.00411cb7c20cp-1) TERM(0x1.69788f38ea49cp0)
        TERM(0x1.382c65456d6a1p1) TERM(0x1.2f95c374c1fbap1) TERM(0x1p0))
    return FN(fraction_of)(top, sum);
}
