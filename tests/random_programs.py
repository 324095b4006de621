"""Seeded random programs that NumPy and gpuarr can both run.

The choices depend on the seed, shapes and dtypes alone, so both libraries run the same code. Only
operations with one right answer feed later steps. Sums and products of floats, whose order is
free, are only looked at, each with the error that any order may have.
"""

import operator
import random

import numpy as np

STEPS = 12
PROGRAMS_PER_THEME = 50

DTYPES = [np.dtype(code) for code in "qfeFBd?iDQbHhI"]  # All 14, the unlike ones first.
RANKS_AND_SIDES = [(2, 6), (2, 67), (1, 37), (3, 5), (2, 7), (1, 5000), (3, 18), (4, 3), (2, 259)]

ORDERED = ["maximum", "minimum", "less", "greater_equal", "not_equal"]
BITWISE = ["bitwise_xor", "bitwise_and", "bitwise_or"]
INTEGER = ["add", "subtract", "multiply", "floor_divide", "remainder", "right_shift"]
# NumPy's complex product is fused or not by the CPU that it runs on, so it has no one answer.
BINARY = {
    "b": ["add", "multiply", *BITWISE, *ORDERED],
    "i": INTEGER * 2 + BITWISE + ORDERED,
    "u": INTEGER * 2 + BITWISE + ORDERED,
    "f": ["add", "subtract", "multiply"] * 3 + ORDERED,
    "c": ["add", "subtract"],
}
UNARY = {
    "b": ["invert"],
    "i": ["negative", "absolute", "invert", "sign", "square"],
    "u": ["negative", "invert", "square"],
    "f": ["negative", "absolute", "floor", "rint", "sign", "square"],
    "c": ["negative", "conjugate"],
}


class Theme:
    """Dtypes, sizes and operations. A theme's programs share kernels, which are slow to build."""

    def __init__(self, number, has_float64):
        choose = random.Random(number)

        def is_offered(dtype):
            return has_float64 or dtype not in (np.float64, np.complex128)

        dtypes = list(filter(is_offered, DTYPES))
        self.dtype = dtypes[number % len(dtypes)]
        mixable = [each for each in dtypes if is_offered(np.result_type(self.dtype, each))]
        self.other_dtype = choose.choice(mixable) if number % 3 == 1 else self.dtype
        self.rank, self.side = RANKS_AND_SIDES[number // 3 % len(RANKS_AND_SIDES)]
        self.binary = {kind: choose.choice(names) for kind, names in BINARY.items()}
        self.unary = {kind: choose.choice(names) for kind, names in UNARY.items()}
        self.extras = choose.sample(EXTRAS, 2)


def random_values(rng, dtype, shape):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        wide = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return np.where(rng.random(shape) < 0.1, wide, rng.integers(-9, 9, shape).astype(dtype))
    real, imaginary = rng.normal(0, 3, (2, *shape))
    if dtype.kind == "b":
        return real > 0
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


class Program:
    def __init__(self, xp, seed, has_float64=True):
        self.xp, self.random = xp, random.Random(seed)
        self.rng = np.random.default_rng(seed)
        self.theme = theme = Theme(seed // PROGRAMS_PER_THEME, has_float64)
        self.whole = (theme.side,) * theme.rank
        self.arrays = [
            xp.array(random_values(self.rng, dtype, self.whole), order=order)
            for dtype, order in ((theme.dtype, "C"), (theme.dtype, "F"), (theme.other_dtype, "C"))
        ]
        self.seen = []

    def run(self):
        """Every array that the program made or looked at, each with the error that it may have."""
        actions = EVERYDAY + self.theme.extras
        with np.errstate(all="ignore"):
            for _ in range(STEPS):
                self.random.choice(actions)(self)
        return self.seen + [(array, None) for array in self.arrays]

    # Choices

    def coin(self):
        return self.random.random() < 0.5

    def axis(self):
        return self.random.randrange(self.theme.rank)

    def shape(self):
        side = self.theme.side
        if self.coin():
            return self.whole
        sides = [side, side - 1, side - 1, side // 2, self.random.randint(1, side)]
        return tuple(self.random.choice(sides) for _ in self.whole)

    def pick(self, shape, dtype=None):
        """A view of that shape, of any array that is large enough."""
        views = [view for array in self.arrays for view in (array, array, array, array.T)]
        fitting = [view for view in views if all(map(operator.ge, view.shape, shape))]
        array = self.random.choice([v for v in fitting if dtype is None or v.dtype == dtype])
        return array[tuple(map(self.cut, array.shape, shape))]

    def cut(self, have, want):
        step = self.random.choice([s for s in [1] * 8 + [2, -1] if (want - 1) * s < have])
        span = (want - 1) * abs(step) + 1
        start = self.random.randrange(have - span + 1)
        if step > 0:
            return slice(start, start + span, step)
        return slice(start + span - 1, start - 1 if start else None, step)

    def scalar(self, dtype):
        whole = self.random.randrange(1, 5)
        return {"b": whole > 2, "f": whole / 3, "c": complex(whole / 3, -1)}.get(dtype.kind, whole)

    def operand(self, like, dtype=None):
        """A scalar, a view to broadcast, or a view of the same shape."""
        kind = self.random.random()
        if kind < 0.15:
            return self.scalar(like.dtype)
        shape = list(like.shape)
        if kind < 0.25:
            shape[self.axis()] = 1
        return self.pick(shape, dtype)

    def combine(self, a, b, **keywords):
        kind = np.result_type(a.dtype, getattr(b, "dtype", b)).kind
        return getattr(self.xp, self.theme.binary[kind])(a, b, **keywords)

    def expression(self, shape, dtype=None):
        first = self.pick(shape, dtype)
        return self.combine(first, self.operand(first, dtype))

    def look(self, result):
        self.seen.append((result, None))

    def look_at_sum(self, add_up, *operands):
        """`add_up` is linear in each operand, and adds at most as many terms as the first has."""
        result, allowed = add_up(*operands), None
        if self.xp is np and result.dtype.kind in "fc":
            limits = np.finfo(result.dtype)
            magnitude = add_up(*(np.abs(each.astype(complex)) for each in operands))
            terms = max(operands[0].size // result.size, max(operands[0].shape))
            allowed = 2 * terms * float(limits.eps) * magnitude + terms * float(limits.tiny)
            allowed = np.where(magnitude < float(limits.max) / 2, allowed, np.inf)
        self.seen.append((result, allowed))

    # Steps that every theme has

    def view(self):
        view = self.pick(self.shape())
        # A reshape aliases or not by the memory order, so fix that first.
        self.arrays.append(view.copy().reshape(view.shape[::-1]) if self.coin() else view)

    def copy(self):
        self.arrays.append(self.random.choice(self.arrays).copy(self.random.choice("CK")))

    def compute(self):
        self.arrays.append(self.expression(self.shape()))

    def assign(self):
        target = self.pick(self.shape())
        if self.coin():
            target[...] = self.expression(target.shape, target.dtype)
        else:
            source = self.operand(target, target.dtype)
            # In one dimension, NumPy overlooks an overlap between views of different strides.
            target[...] = np.copy(source) if self.xp is np else source

    def update(self):
        target = self.pick(self.shape())
        self.combine(target, self.operand(target, target.dtype), out=target)

    def out(self):
        target = self.pick(self.shape())
        first = self.pick(target.shape, target.dtype)
        self.combine(first, self.operand(first, first.dtype), out=target)

    def sum(self):
        axis = self.axis() if self.coin() else None
        self.look_at_sum(lambda x: x.sum(axis), self.random.choice(self.arrays))

    def relax(self):
        """A write and a sum of the same inputs, which can share a kernel."""
        target = self.pick(self.shape())
        residual = self.combine(target, self.pick(target.shape, target.dtype))
        target[...] = residual
        self.look_at_sum(self.xp.sum, residual)

    def read(self):
        self.look(np.array(self.pick(self.shape())))

    def forget(self):
        if len(self.arrays) > 3:
            del self.arrays[self.random.randrange(3, len(self.arrays))]

    def swap(self):
        one = (1,) * self.theme.rank
        a, at = self.pick(one), (0,) * self.theme.rank
        b = self.pick(one, a.dtype)
        a[at], b[at] = b[at], a[at]

    def edit(self):
        view = self.pick(self.shape())
        values = random_values(self.rng, view.dtype, view.shape)
        if self.xp is np:
            view += values
        else:
            with view.host() as edited:
                edited += values

    # Steps of which a theme has two

    def transform(self):
        view = self.pick(self.shape())
        self.arrays.append(getattr(self.xp, self.theme.unary[view.dtype.kind])(view))

    def cast(self):
        source = self.expression(self.shape())
        target = self.pick(source.shape)
        if np.can_cast(source.dtype, target.dtype, "same_kind") or target.dtype == bool:
            target[...] = source

    def choose(self):
        a = self.pick(self.shape())
        self.arrays.append(self.xp.where(self.pick(a.shape).real > 0, a, self.operand(a)))

    def iterate(self):
        """A chain long enough to be cut."""
        x = self.pick(self.whole, self.theme.dtype)
        for _ in range(self.random.choice([3, 110])):
            x = self.combine(x, self.arrays[0])
        self.arrays.append(x)

    def extreme(self):
        view, axis = self.pick(self.shape()).real, self.axis()
        self.look(view.argmin(axis))
        view[...] = self.combine(view, view.max(axis, keepdims=True))

    def accumulate(self):
        axis = self.axis()
        self.look_at_sum(lambda x: x.cumsum(axis), self.pick(self.shape()))

    def mask(self):
        view = self.pick(self.shape())
        mask = self.pick(view.shape).real > 0
        self.look(view[mask])
        view[mask] = self.scalar(view.dtype)

    def index(self):
        """The indices repeat, and the right side may overlap the target."""
        view, axis = self.pick(self.shape()), self.axis()
        length = view.shape[axis]
        indices = self.xp.asarray(self.rng.integers(-length, length, length))
        key = (slice(None),) * axis + (indices,)
        self.arrays.append(view[key])
        view[key] = self.pick(view.shape, view.dtype).copy()

    def sort(self):
        self.pick(self.shape()).real.sort(self.axis())

    def roll(self):
        view = self.pick(self.shape())
        view[...] = self.xp.roll(view, self.random.randrange(-3, 4), self.axis())

    def multiply_matrices(self):
        shape = self.shape()
        a, b = self.pick(shape), self.pick(shape[:-2] + shape[:-3:-1])
        self.look_at_sum(operator.matmul, a, b)


EVERYDAY = [
    *(Program.view, Program.copy, Program.compute, Program.compute, Program.assign),
    *(Program.assign, Program.update, Program.out, Program.sum, Program.relax),
    *(Program.read, Program.forget, Program.swap, Program.edit),
]
EXTRAS = [
    *(Program.transform, Program.cast, Program.choose, Program.iterate, Program.extreme),
    *(Program.accumulate, Program.mask, Program.index, Program.sort, Program.roll),
    Program.multiply_matrices,
]
