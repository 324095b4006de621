"""The steps that every theme has: views, copies, writes and reads."""


def view(w):
    shape = w.shape()
    source = w.pick(shape)
    w.keep(f"{source}.reshape({shape[::-1]})" if w.coin(0.3) else source)


def copy(w):
    w.keep(f"{w.choice(w.pool)}.copy('{w.choice('CK')}')")


def compute(w):
    w.keep(w.expression(w.shape()))


def move(w):
    w.keep(w.moved(w.shape()))


def assign(w):
    target, shape, dtype = w.target()
    w.assign(target, w.choice([w.expression, w.expression, w.operand])(shape, dtype))


def update(w):
    target, shape, dtype = w.target()
    w.do(w.update(f"{target}[...]", w.operand(shape, dtype), dtype))


def out(w):
    target, shape, dtype = w.target()
    operands = f"{w.pick(shape, dtype)}, {w.operand(shape, dtype)}"
    w.do(f"xp.{w.theme.binary[dtype.kind]}({operands}, out={target})")


def write_through_flat(w):
    """Whether this reaches the newest array depends on its memory order."""
    name = w.pool[-1]
    if w.value(name).size and w.value(name).flags.writeable:
        w.do(f"{name}.reshape(-1)[{w.choice([0, -1])}] = {w.scalar(w.dtype(name))}")


def total(w):
    w.do(f"look_at_sum(lambda x: x.sum({w.choice([None, w.axis()])}), {w.choice(w.pool)})")


def relax(w):
    """A write and a sum of the same inputs, which can share a kernel."""
    target, shape, dtype = w.target()
    residual = w.let(w.combine(target, w.pick(shape, dtype)))
    w.assign(target, residual)
    w.do(f"look_at_sum(xp.sum, {residual})")


def read(w):
    w.do(f"read({w.pick(w.shape())})")


def evaluate_some(w):
    w.do(f"evaluate({', '.join(w.random.sample(w.pool, 3))})")


def forget(w):
    if len(w.pool) > 3:
        w.do(f"del {w.pool.pop(w.between(3, len(w.pool) - 1))}")


def swap(w):
    one, at = (1,) * w.theme.rank, ", ".join("0" * w.theme.rank)
    a, b = (f"{w.pick(one, w.theme.dtype)}[{at}]" for _ in range(2))
    w.do(f"{a}, {b} = {b}, {a}")


def edit(w):
    target, shape, dtype = w.target()
    values = w.data(dtype, shape, maker="host_data")
    w.do(f"with editing({target}) as edited:", f"    edited += {values}", "del edited")


EVERYDAY = [
    *(view, copy, compute, compute, move, assign, assign, update, out, write_through_flat),
    *(total, relax, read, evaluate_some, forget, swap, edit),
]
