"""Views and rearrangements of a pending result, which gpuarr may fold into its formula.

Each returns source of the given shape. `inner(shape)` writes the result that it works on.
"""

from .writer import along, resized


def sliced(w, shape, inner):
    larger = tuple(w.between(length, w.theme.side) for length in shape)
    return w.part(inner(larger), larger, shape)


def transposed(w, shape, inner):
    axes = tuple(w.random.sample(range(len(shape)), len(shape)))
    before = tuple(shape[axes.index(axis)] for axis in range(len(shape)))
    return f"{inner(before)}.transpose({axes})"


def reshaped(w, shape, inner):
    before = tuple(w.random.sample(shape, len(shape)))
    return f"{inner(before)}.reshape({shape}, order='{w.choice('CCF')}')"


def broadcast(w, shape, inner):
    return f"xp.broadcast_to({inner(resized(shape, w.axis(), 1))}, {shape})"


def flipped(w, shape, inner):
    return f"xp.flip({inner(shape)}, {w.choice([None, w.axis()])})"


def rolled(w, shape, inner):
    def shift():
        return w.choice([1, -1, 0, w.between(-2 * max(shape), 2 * max(shape))])

    both = f"({shift()}, {shift()}), ({w.axis()}, {w.axis()})"
    how = w.choice([f"{shift()}, {w.axis()}"] * 3 + [both, shift()])
    return f"xp.roll({inner(shape)}, {how})"


def padded(w, shape, inner):
    widths, before = [], []
    for length in shape:
        extra = min(length - 1, w.choice([0, 2, 2, 3, w.between(0, length)]))
        left = w.between(0, extra)
        widths.append((left, extra - left))
        before.append(length - extra)
    modes = ["'edge'", "'wrap'", "'reflect'", "'symmetric'", "'constant'", "constant_values=1"]
    return f"xp.pad({inner(tuple(before))}, {widths}, {w.choice(modes)})"


def _copies(w, shape):
    axis, count = w.axis(), w.between(2, 3)
    return axis, count, resized(shape, axis, -(-shape[axis] // count))


def tiled(w, shape, inner):
    axis, count, before = _copies(w, shape)
    counts = resized((1,) * len(shape), axis, count)
    return f"xp.tile({inner(before)}, {counts})[{along(axis, f':{shape[axis]}')}]"


def repeated(w, shape, inner):
    axis, count, before = _copies(w, shape)
    return f"xp.repeat({inner(before)}, {count}, {axis})[{along(axis, f'-{shape[axis]}:')}]"


def gathered(w, shape, inner):
    axis, length = w.axis(), w.between(1, w.theme.side)
    indices = f"xp.arange({shape[axis]}) * {w.between(-3, 3)} % {length}"
    return f"xp.take({inner(resized(shape, axis, length))}, {indices}, {axis})"


def less_its_extreme(w, shape, inner):
    name = w.let(inner(shape))
    if w.dtype(name).kind == "c":
        return name
    return w.combine(name, f"{name}.max({w.choice([-1, -1, w.axis()])}, keepdims=True)")


MOVERS = [
    *(sliced, transposed, reshaped, broadcast, flipped, rolled, padded, tiled, repeated),
    *(gathered, less_its_extreme, sliced, rolled),
]
