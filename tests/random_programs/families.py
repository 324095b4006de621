"""A step for each family of functions. A theme has a few of them."""

import numpy as np

from .writer import along, resized


def _real(w, shape):
    source = w.anything(shape)
    return f"{source}.real" if w.dtype(source).kind == "c" else source


def _floats(w, shape):
    source = _real(w, shape)
    return source if w.dtype(source).char in "fd" else f"{source}.astype('float32')"


def transform(w):
    source = w.anything(w.shape())
    w.keep(f"xp.{w.theme.unary[w.dtype(source).kind]}({source})")


def transcend(w):
    name = w.choice(["sin", "exp", "tanh"])
    w.do(f"look_roughly(xp.{name}(small({_floats(w, w.shape())}) * 0.7), 8)")


def cast(w):
    target, shape, dtype = w.target()
    source = w.pending(shape)
    if np.can_cast(w.dtype(source), dtype, "same_kind") or dtype.kind == "b":
        w.assign(target, source)
        w.keep(f"{source}.astype('{dtype}', order='{w.choice('CFK')}')")


def choose(w):
    target, shape, dtype = w.target()
    w.keep(f"xp.where({w.condition(shape)}, {target}, {w.operand(shape, dtype)})")
    w.do(f"xp.copyto({target}, old({w.anything(shape, dtype)}), where={w.condition(shape)})")


def reduce(w):
    name = w.choice(["max", "min", "argmax", "argmin", "any", "all"])
    axis = w.choice([None, w.axis()])
    w.keep(f"{_real(w, w.shape())}.{name}({axis}, keepdims={w.coin()})")


def multiply_up(w):
    """Products that are exact in sequence, although those of their parts may overflow."""
    shape, axis = w.shape(may_be_empty=False), w.axis()
    source = w.anything(shape)
    if w.dtype(source).kind in "biu":
        w.keep(f"({source} | True).{w.choice(['prod', 'cumprod'])}({axis})")
    factors = w.let(f"abs(small({_floats(w, shape)})) * 1e9 + 1e9")
    if w.coin():
        w.do(f"{factors}[{along(axis, 0)}] = 0")
    else:
        w.do(f"{factors}[{along(axis, '::2')}] = 2.0**50")
        w.do(f"{factors}[{along(axis, '1::2')}] = 2.0**-50")
    w.keep(f"{factors}.{w.choice(['prod', 'prod', 'cumprod'])}({axis})")


def scan(w):
    target, shape, dtype = w.target()
    source, axis = w.anything(shape, dtype), w.axis()
    if dtype.kind != "c" and w.coin(0.3):
        w.do(f"xp.maximum.accumulate({source}, {axis}, out={target})")
    elif dtype == np.float16 or w.coin():
        w.do(f"look_at_sum(lambda x: x.cumsum({axis}), {source})")
    else:
        w.keep(f"small({source}).cumsum({axis}, '{dtype}')")


def difference(w):
    w.keep(f"xp.diff({w.anything(w.shape())}, {w.between(1, 2)}, {w.axis()})")


def sort(w):
    shape, axis = w.shape(), w.axis()
    if w.coin(0.3):
        w.do(f"{w.pick(shape)}.real.sort({axis})")
    elif w.coin(0.7):
        w.keep(f"xp.sort({_real(w, shape)}, {axis})")
    else:
        order = f"xp.argsort({_real(w, shape)}, {axis}, kind='stable')"
        w.keep(f"xp.take_along_axis({w.anything(shape)}, {order}, {axis})")


def search(w):
    shape = w.shape()
    values = w.let(f"small({_real(w, shape)})")
    distinct = w.let(f"xp.unique({values})")
    places = w.let(f"xp.searchsorted({distinct}, {values})")
    w.keep(f"{distinct}[{places}]")
    w.do(f"look(xp.bincount({places}.ravel(), minlength=1))")


def mask(w):
    target, shape, dtype = w.target()
    chosen = w.let(w.condition(shape))
    w.do(f"look({w.anything(shape)}[{chosen}])")
    picked = w.apply(dtype, f"{target}[{chosen}]", f"{w.pick(shape, dtype)}[{chosen}]")
    w.do(f"{target}[{chosen}] = {w.choice([picked, w.scalar(dtype)])}")


def gather_and_scatter(w):
    """The indices repeat, and the right side may overlap the target."""
    target, shape, dtype = w.target(w.shape(may_be_empty=False))
    axis = w.axis()
    indices = f"host_data({w.between(0, 999)}, 'int64', ({shape[axis]},)) * 7"
    indices = f"{indices} % {2 * shape[axis]} - {shape[axis]}"
    indices = w.let(w.choice([indices, f"xp.asarray({indices})"]))
    w.keep(f"{target}[{along(axis, indices)}]")
    if dtype.kind in "iu" and axis == 0 and w.coin():
        w.do(f"xp.add.at({target}, {indices}, {w.anything(shape, dtype)})")
    else:
        w.do(f"{target}[{along(axis, indices)}] = old({w.anything(shape, dtype)})")


def join(w):
    shape, axis = w.shape(), w.axis()
    lengths = [w.between(0, w.theme.side // 2 + 1) for _ in range(w.between(1, 4))]
    parts = [w.anything(resized(shape, axis, length)) for length in lengths]
    # NumPy lets the strides of an empty part decide the order. In gpuarr it has none.
    w.keep(f"xp.concatenate([{', '.join(parts)}], {axis})" + ".copy()" * (0 in lengths))


def join_many(w):
    """More parts than one kernel takes, some of them the same array."""
    shape, count = w.shape(may_be_empty=False), w.choice([3, 13, 40, 110])
    source, other = w.let(w.pick(shape, w.theme.dtype)), w.let(w.anything(shape, w.theme.dtype))
    row = f"[i * {w.between(1, 3)} % {shape[0]}]"
    part = w.choice([source + row, w.apply(w.theme.dtype, source + row, other + row)])
    parts = f"[{part} if i % {w.between(2, 9)} else {other}[0] for i in range({count})]"
    joins = [f"xp.stack({parts}, {w.axis()})", f"xp.array({parts})"]
    w.keep(w.choice(joins + [f"xp.concatenate({parts}, -1)"] * (len(shape) > 1)))


def multiply_matrices(w):
    shape, dtype = w.shape(), w.theme.dtype
    if len(shape) == 1 or dtype == np.float16 or w.coin(0.3):
        a, b = w.anything(shape), w.anything(shape[:-2] + shape[:-3:-1])
        if w.has_special_values:  # BLAS may skip a zero, and the NaN that it would have made.
            a, b = f"small({a})", f"small({b})"
        w.do(f"look_at_sum(xp.matmul, {a}, {b})")
        return
    for name in w.pool[:2]:
        w.assign(name, f"small({name})")
    inner = w.between(0, w.theme.side)
    a, b, product = (
        w.part(w.choice(w.pool[:2]), w.whole, (*shape[:-2], *sides))
        for sides in ((shape[-2], inner), (inner, shape[-1]), shape[-2:])
    )
    w.do(f"xp.matmul({a}, {b}, out={product})")


def fourier(w):
    shape = w.shape(may_be_empty=False)
    source = w.anything(shape)
    is_complex = w.dtype(source).kind == "c"
    name = w.choice(["fft", "ifft" if is_complex else "rfft"])
    source = source if is_complex else _floats(w, shape)
    w.do(f"look_roughly(xp.fft.{name}(small({source}), axis={w.axis()}), 30)")


def reinterpret(w):
    """Floats are seen as integers only without NaN and -0, whose bits are not defined."""
    name = w.keep(f"xp.ascontiguousarray({w.anything(w.shape(may_be_empty=False))})")
    dtype = w.dtype(name)
    if dtype.kind == "f":
        w.keep(f"abs(xp.fmin({name}, 9)).view('i{dtype.itemsize}')")
    elif dtype.kind != "b":
        others = [np.finfo(dtype).dtype] if dtype.kind == "c" else ["u1", f"i{dtype.itemsize}"]
        other = w.let(f"{name}.view('{w.choice(others)}')")
        w.keep(w.combine(name, name))
        w.do(f"look({other} + 1)")
        w.do(f"{other}[..., {w.between(0, 1)}::{w.between(1, 3)}] += 1")


def complex_parts(w):
    shape = w.shape()
    source = w.anything(shape)
    if w.dtype(source).kind != "c":
        source = f"{_floats(w, shape)}.astype('complex64')"
    name = w.keep(source)
    w.keep(f"xp.subtract({name}.real, {name}.imag)")
    w.assign(f"{name}.imag", f"xp.flip({name}.real)")
    w.do(f"look(xp.conj({name}).imag)")
    w.do(f"{name}.real[...] += {name}.imag")


def data_region(w):
    shape, dtype = w.shape(), w.theme.dtype
    host = w.let(w.data(dtype, shape, w.choice("CF"), maker="host_data"))
    inside, made = f"present({host})", f"x{next(w.numbers)}"
    w.do(
        f"with region(copy=[{host}]):",
        f"    {made} = {w.apply(dtype, inside, w.pick(shape, dtype))}",
        f"    {w.update(inside + '[::-1]', w.anything(shape, dtype), dtype)}",
    )
    w.keep(w.apply(dtype, w.pick(shape, dtype), host))
    w.do(f"read({host})")
    w.do(f"{host}[...] = 1")  # Too late for the result that read it.


def zero_dimensions(w):
    """A 0-d result is a copy, and is an operand like any array."""
    target, shape, dtype = w.target(w.shape(may_be_empty=False))
    at = ", ".join(str(w.between(-length, length - 1)) for length in shape)
    results = [f"{target}[{at}]", f"{w.pending(shape, dtype)}[{at}]"]
    one = w.let(w.choice(results + [f"{target}.max()"] * (dtype.kind != "c")))
    w.do(w.update(f"{target}[...]", one, dtype))
    w.keep(w.apply(dtype, one, one))
    w.keep(w.apply(dtype, w.pick(shape, dtype), f"{one}.item()"))


def python_numbers(w):
    """Functions of Python numbers alone give NumPy's default dtypes, which are not weak."""
    shape, whole = w.shape(), f"xp.{w.theme.binary['i']}({w.between(-9, 9)}, {w.between(1, 4)})"
    w.do(f"look({whole})")
    if w.theme.has_float64:
        w.do(f"look_roughly(xp.cos({w.between(1, 9) / 10}), 4)")
        number = w.let(w.choice([whole, f"xp.sqrt({w.between(1, 9)}.5)", "xp.maximum(1, 2.5)"]))
        w.keep(f"xp.add({w.pick(shape)}, {number})")
        w.keep(f"xp.add({w.pick(shape)}, float(xp.multiply({number}, 2)))")


def create(w):
    shape, dtype = w.shape(), w.theme.dtype
    like, ramp = w.anything(shape), f"xp.arange({np.prod(shape)}).reshape({shape}) % 5"
    makers = [f"xp.zeros({shape}, '{dtype}', '{w.choice('CF')}')", f"xp.ones_like({like})"]
    w.keep(w.choice([*makers, f"({ramp}).astype('{dtype}')", f"xp.triu({like}[:99], 1)"]))


FAMILIES = [
    *(transform, transcend, cast, choose, reduce, multiply_up, scan, difference, sort, search),
    *(mask, gather_and_scatter, join, join_many, multiply_matrices, fourier, reinterpret),
    *(complex_parts, data_region, zero_dimensions, python_numbers, create),
]
