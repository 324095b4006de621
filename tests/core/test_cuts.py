"""A result has the same bits wherever fusion cuts the expression that leads to it.

Each function gets operands that are pending, operands that were evaluated first, and then runs
with every operation evaluated at once. The operands are multiply-adds, whose last bit would change
if a kernel contracted them or skipped a rounding. The first run is compiled and the others are
mostly interpreted, so this also compares the tiers. `--build` puts all three in one.
"""

import numpy as np
import pytest
from checks import resident

import gpuarr as ga
from gpuarr._core import evaluation
from gpuarr._diagnostics.long_function import equation_of_state
from gpuarr._kernels import tiers


def softmax(a, b):
    powers = ga.exp(a - a.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def layer_norm(a, b):
    return (a - a.mean(1, keepdims=True)) / ga.sqrt(a.var(1, keepdims=True) + 0.001) * b


def centre_in_place(a, b):
    a -= a.mean(1, keepdims=True)
    return a


def relax(a, b):
    change = (a[:-2] + a[2:]) * 0.3 - b[1:-1]
    a[1:-1] += change
    return (change * change).sum(), a


def interleave(a, b):
    a[1:-2:2] = (a[:-3:2] + a[2:-1:2]) * 0.3 + b[1:-2:2]
    return a


def masked_update(a, b):
    mask = a.real > 0.5
    b[mask] = b[mask] ** 2 + a[mask]
    return b


def scatter(a, b):
    rows = ga.arange(len(a)) * 7 % 5
    ga.add.at(a, rows, b)
    b[rows] = a * 0.3
    return a, b


def several_outputs(a, b):
    results = a * b + 0.3, a * b - a
    ga.evaluate(*results)
    return results


def time_loop(a, b):
    for _ in range(40):
        a = a + 0.01 * b
        b = b - 0.01 * a
    return a, b


def square_matrix(a):
    return a[:9, :9] + 4 * ga.eye(9, dtype=a.dtype)


FAMILIES = {
    "arithmetic": lambda a, b: (a * b + a) / (b + 2) - a**2,
    "roots and powers": lambda a, b: ga.sqrt(a) * b + a**b + ga.hypot(a, b) + ga.cbrt(a),
    "exponentials": lambda a, b: ga.exp(a) * ga.log(b) + ga.tanh(a) * ga.log1p(b),
    "trigonometry": lambda a, b: ga.sin(a) * ga.cos(b) + ga.arctan2(a, b),
    "rounding": lambda a, b: ga.floor(a * 1000) + (a * 100) % b + ga.round(b, 2),
    "choices": lambda a, b: ga.where(a > b, ga.clip(a, 0.3, 0.9), ga.maximum(a * b, 0.2)) * b,
    "casts": lambda a, b: a.astype("float16") * b + (b * 999).astype("int16"),
    "bits": lambda a, b: (a * b).view(f"i{a.itemsize}") ^ 1,
    "complex parts": lambda a, b: ((a + 1j * b) * (b - 1j * a)).imag * abs(a + 1j * b),
    "python numbers": lambda a, b: a * ga.cos(0.3).astype(a.dtype) + b * float(ga.exp(0.3)),
    "ranges": lambda a, b: a * ga.linspace(0, 1, a.shape[1], dtype=a.dtype) + b,
    "slices": lambda a, b: a[1:, ::-1] * b[:-1] + a[:-1],
    "transposes": lambda a, b: a.T * b.reshape(b.shape[::-1]) + b.T,
    "broadcasts": lambda a, b: a[:1] * b + b[:, :1],
    "roll": lambda a, b: ga.roll(a, 1, 0) * b + ga.roll(a, -2, 1),
    "pad": lambda a, b: ga.pad(a, 1, "edge") * ga.pad(b, 1, "wrap") + ga.pad(a, 1),
    "tile and repeat": lambda a, b: ga.tile(a, 2) * ga.repeat(b, 2, 1) + 0.3,
    "joins": lambda a, b: (ga.stack([a, b, a * b]) * 0.3, ga.concatenate([a, b], 1)),
    "sum": lambda a, b: (a * b).sum(),
    "sums along axes": lambda a, b: (a.sum(0), a.sum(1)),
    "sums of views": lambda a, b: (a.T.sum(), a[1:, ::2].sum(), ga.roll(a, 1, 1).sum(1)),
    "sum of a broadcast": lambda a, b: (a[:, :1] * b[:1]).sum(),
    "prod": lambda a, b: (a * 0.01 + 0.99).prod(1),
    "extremes": lambda a, b: (a.max(0), a.argmin(1)),
    "moments": lambda a, b: (a.mean(), a.std(0), ga.nanmean(a, 1), ga.average(a, 1, b)),
    "softmax": softmax,
    "layer norm": layer_norm,
    "centre in place": centre_in_place,
    "scans": lambda a, b: (a.cumsum(1), a.cumsum(0), (a * 0.01 + 0.99).cumprod(1)),
    "differences": lambda a, b: (ga.diff(a, 2), ga.gradient(a, axis=0), ga.trapezoid(a)),
    "sorts": lambda a, b: (ga.sort(a), ga.argsort(b, 0), ga.median(a, 1)),
    "searches": lambda a, b: ga.interp(a, ga.sort(b[0]), a[0]) * b,
    "counts": lambda a, b: ga.histogram(a, 7, (0, 2), weights=b)[0],
    "gathers": lambda a, b: a[ga.arange(len(a)) * 7 % 5] * b + a,
    "masks": masked_update,
    "scatters": scatter,
    "matmul": lambda a, b: (a[:40] @ b[:40].T * 0.3 + 1, a @ b[0]),
    "dot products": lambda a, b: (a[0] @ b[1], ga.einsum("ij,ij->i", a, b), ga.linalg.norm(a)),
    "solve": lambda a, b: ga.linalg.solve(square_matrix(a), b[:9]),
    "fft": lambda a, b: ga.fft.ifft(ga.fft.fft(a) * b) * 0.3,
    "write and sum": relax,
    "interleaved write": interleave,
    "several outputs": several_outputs,
    "time loop": time_loop,
    "long function": lambda a, b: equation_of_state(ga, a / 2, b / 2, a * b / 4),
}
USUAL = ("arithmetic", "slices", "roll", "sum", "softmax", "write and sum")
SUMS = ("sum", "sums along axes", "sums of views", "softmax", "layer norm", "write and sum")
SMALL = 37, 67

CASES = [
    *((name, "float32", SMALL, "C") for name in FAMILIES),
    *((name, "float64", SMALL, "C") for name in ("exponentials", "trigonometry", "layer norm")),
    *((name, "float16", SMALL, "C") for name in ("arithmetic", "sum", "softmax", "time loop")),
    *((name, "complex64", SMALL, "C") for name in ("arithmetic", "sum", "slices")),
    # The order of a sum follows the shape and the memory order, so it needs more of them.
    *((name, "float32", shape, "C") for name in SUMS for shape in [(2051, 5), (9, 40_000)]),
    *((name, "float32", SMALL, "F") for name in SUMS),
]


def marked(case):
    name, *rest = case
    is_usual = name in USUAL and rest == ["float32", SMALL, "C"]
    return pytest.param(*case, marks=() if is_usual else pytest.mark.slow, id=str(case))


@pytest.mark.parametrize(("name", "dtype", "shape", "order"), list(map(marked, CASES)))
def test_the_bits_do_not_depend_on_the_cuts(name, dtype, shape, order, rng, monkeypatch, request):
    real, imaginary = rng.uniform(0.05, 1, (2, 3, *shape))
    data = real + 1j * imaginary if dtype == "complex64" else real
    x, y, z = (resident(each.astype(dtype, order)) for each in data)

    def bits(evaluates_operands):
        a, b = x * y + z, z * 0.7 + x
        if evaluates_operands:
            ga.evaluate(a)
            ga.evaluate(b)
        results = FAMILIES[name](a, b)
        results = map(np.asarray, results if isinstance(results, tuple) else [results])
        return [(each.dtype, each.shape, each.tobytes()) for each in results]

    with tiers.using(request.config.getoption("build") or tiers.NOW):
        fused = bits(False)
    cut = bits(True)
    monkeypatch.setattr(evaluation, "is_eager", True)
    eager = bits(False)
    assert {"fused": fused == eager, "cut": cut == eager} == {"fused": True, "cut": True}
