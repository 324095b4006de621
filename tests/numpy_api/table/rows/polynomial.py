"""Polynomials."""

import numpy as np

from .. import Row

BASES = {
    "polynomial": "poly",
    "chebyshev": "cheb",
    "legendre": "leg",
    "laguerre": "lag",
    "hermite": "herm",
    "hermite_e": "herme",
}
POINTS = [-1, -0.5, 0, 0.25, 0.5, 1]
ONE = ["float32"]
NO_POINTS = {"empty": "NumPy fails in a reshape, and gpuarr gives an empty matrix"}


def of_bases(*suffixes):
    """The functions with these endings, in those bases that have them."""
    return " ".join(
        f"polynomial.{module}.{name}"
        for module, prefix in BASES.items()
        for name in (each.format(prefix) if "{" in each else prefix + each for each in suffixes)
        if hasattr(getattr(np.polynomial, module), name)
    )


ROWS = [
    Row(
        "polyval",
        lambda f, x: f(x(3), x(2, 4)),
        lambda f, x: f([2, 0.5, 1], x(4)),
        lambda f, x: f(x(3, 2), 1.5),
    ),
    Row("polyadd polysub", lambda f, x: f(x(2), x(4)), lambda f, x: f(x(3), 2)),
    Row("polymul", lambda f, x: f(x(3), x.of([0, 1, 2]))),
    Row(
        "polydiv",
        lambda f, x: f(x.of([2, 5, 1, 3, 1]), x.of([2, 1, 1])),
        lambda f, x: f(x.of([1, 3, 2]), [1, 1]),
        lambda f, x: f(x.of([1, 3]), [1, 1, 1]),
        lambda f, x: f(x.of([1, 3]), 2),
    ),
    Row("polyder", lambda f, x: f(x(5), 2), lambda f, x: f(x(1))),
    Row("polyint", lambda f, x: f(x(3)), lambda f, x: f(x(3), 2, 1), lambda f, x: f(x(3), 2, x(2))),
    Row(
        "poly",
        lambda f, x: f(x(4)),
        lambda f, x: f(x.definite()),
        lambda f, x: f([1j, -1j, 2]),
        unlike={"float16": "NumPy's LAPACK refuses it"},
    ),
    Row(
        "roots",
        lambda f, x: f(x.of([0, 1, 3, 2, 0])),
        lambda f, x: f([1, 0, 4]),
        lambda f, x: f([3, 0]),
        dtypes=["float32", "int32", "complex64"],
    ),
    Row(
        "polyfit",
        lambda f, x: f(x.of(POINTS), x(6), 2),
        lambda f, x: f(x.of(POINTS), x(6, 2), 1, w=x.of([1, 2, 1, 3, 1, 1]), cov=True),
        lambda f, x: f(x.of(POINTS), x(6), 2, cov="unscaled"),
        lambda f, x: f(x.of(POINTS), x(6), 2, full=True)[:4],
        dtypes=["float32", "complex64"],
        unlike={"order": "that of `lstsq`"},
    ),
    Row(of_bases("val"), lambda f, x: f(x(4), x(4)), lambda f, x: f(0.5, x(3, 2)), dtypes=ONE),
    Row(of_bases("val2d", "grid2d"), lambda f, x: f(x(2), x(2), x(2, 2)), dtypes=ONE),
    Row(of_bases("val3d", "grid3d"), lambda f, x: f(x(2), x(2), x(2), x(2, 1, 2)), dtypes=ONE),
    Row(of_bases("vander"), lambda f, x: f(x(4), 3), dtypes=ONE),
    Row(of_bases("vander2d"), lambda f, x: f(x(4), x(4), (1, 2)), dtypes=ONE, unlike=NO_POINTS),
    Row(
        of_bases("vander3d"),
        lambda f, x: f(x(4), x(4), x(4), (1, 0, 1)),
        dtypes=ONE,
        unlike=NO_POINTS,
    ),
    Row(
        of_bases("fit"),
        lambda f, x: f(x.of(POINTS), x(6), 2),
        lambda f, x: f(x.of(POINTS), x(6, 2), [2, 0], w=[1, 2, 1, 3, 1, 1]),
        dtypes=ONE,
        unlike={"order": "that of `lstsq`"},
    ),
    Row(of_bases("weight"), lambda f, x: f(x.of([-0.5, 0.25])), dtypes=ONE),
    Row(
        of_bases("valfromroots"),
        lambda f, x: f(x(4), x(3)),
        lambda f, x: f(x(2), x(3, 2), False),
        dtypes=ONE,
    ),
    Row(of_bases("add", "sub", "mul", "div"), lambda f, x: f(x.of([1, 2, 3]), [2, 1]), dtypes=ONE),
    Row(
        of_bases("der", "int", "mulx", "trim", "roots", "fromroots", "companion"),
        lambda f, x: f(x.of([1, 2, 3])),
        dtypes=ONE,
        unlike={"aliasing": "the result is uploaded", "order": "NumPy's roots can have gaps"},
    ),
    Row(of_bases("2poly", "poly2{}"), lambda f, x: f(x.of([1, 2, 3])), dtypes=ONE),
    Row(of_bases("pow"), lambda f, x: f(x.of([1, 2]), 3), dtypes=ONE),
    Row(of_bases("line"), lambda f, x: f(3, 2), dtypes=ONE),
    Row(of_bases("gauss", "pts1", "pts2"), lambda f, x: f(3), dtypes=ONE),
    Row(of_bases("interpolate"), lambda f, x: f(x.xp.exp, 3), dtypes=ONE),
]
