"""A program gets only the functions of `cl/math` that it can reach."""

import pytest

from gpuarr._runtime import pruning, sources

LIBRARY = """\
#define SERIES(terms, x) polynomial(JOIN(terms##_, REAL_CODE), x)
static __constant float sine_terms_f32[] = {
    1.0f, 2.0f};

// Not cosine.
INLINE NUM FAST(sine_)(NUM x) { return SERIES(sine_terms, x); }
OUTLINE FN(Pair) FN(cosine)(NUM x,
                            NUM y) {
#if HAS_FMA
    x = y;
#endif

    return FN(sine)(x);
}
INLINE NUM JOIN(FN(draw), _u64)(ulong key) { return 0; }
INLINE b8_t before_i64_u64(long x, ulong y) { return 0; }
ROUNDED_1(cosine_)
"""
MARKS = {
    "terms": "1.0f",
    "sine": "FAST(sine_)",
    "cosine": "x = y",
    "rounded": "ROUNDED_1",
    "draw": "ulong key",
    "before": "ulong y",
}


def pruned(library, program):
    return pruning.join_needed([*pruning.split(library), pruning.Piece(program)])


@pytest.mark.parametrize(
    ("program", "kept"),
    [
        ("// cosine_f32", ""),
        ("TWO_SPEED(sine_f64, x)", "terms sine"),
        ("cosine_f16(x)", "terms sine cosine rounded"),
        ("draw_f32_u64(key)", "draw"),
        ("JOIN(before_, TYPES)", "before"),
        ("before_##dtype", "before"),
    ],
)
def test_what_is_reachable_stays(program, kept):
    text = pruned(LIBRARY, program)
    assert [name for name, mark in MARKS.items() if mark in text] == kept.split()
    assert text.startswith("#define SERIES")
    assert text.count("{") == text.count("}")


@pytest.mark.parametrize(
    "unusual",
    [
        "INLINE int one(void) {\n#define SHARED 1\n    return SHARED;\n}\n",
        "#if A\nINLINE int one(int x) {\n#else\nINLINE int one(long x) {\n#endif\n return 1;\n}\n",
        "#define ONE \\\nINLINE int one(void) { return 1; }\n",
        "INLINE int one(void);\n",
    ],
)
def test_what_is_not_plainly_one_definition_stays(unusual):
    assert pruned(unusual, "") == unusual


def test_an_addition_comes_without_the_transcendental_functions():
    def program(call):
        return sources.assemble(["math/dtypes/c128.cl"], {"CALL": call})

    assert "FN(add)(" in program("add_f64")
    assert "FN(exp)(" not in program("add_f64")
    assert "FN(exp)(" in program("tanh_c128")
