"""Runs a program under both libraries, and says where they differ."""

from typing import NamedTuple

import numpy as np

import gpuarr as ga

from .session import REFUSALS, Session

KINDS = ("error", "dtype", "shape", "order", "aliasing", "values")


class Difference(NamedTuple):
    line: int
    kind: str
    message: str


def run(program, xp, between_steps=None):
    session = Session(xp)
    for line, statement in enumerate(program):
        if line and between_steps:
            between_steps(line)
        session.execute(statement)
    return session


def differences(program, between_steps=None):
    """What gpuarr gets wrong, by line. It calls `between_steps(line)` before each later line."""
    ours, theirs = run(program, ga, between_steps), run(program, np)
    if found := list(_errors(ours, theirs))[:1]:
        return found  # After it, the two no longer have the same arrays.
    found = list(_layouts(ours, theirs))
    for pair in sorted((shared := theirs.finish()) ^ ours.finish()):
        verb = "should" if pair in shared else "should not"
        found.append(Difference(len(program), "aliasing", f"{pair} {verb} share memory"))
    for actual, expected in zip(ours.seen, theirs.seen, strict=True):
        if message := _wrong_values(np.asarray(actual.array), expected):
            found.append(Difference(expected.line, "values", f"{expected.name}: {message}"))
    return sorted(found)


def _errors(ours, theirs):
    for line in sorted(ours.errors | theirs.errors):
        actual, expected = (each.errors.get(line, (type(None), "")) for each in (ours, theirs))
        if not any(issubclass(actual[0], e) and issubclass(expected[0], e) for e in REFUSALS):
            words = [each.errors.get(line, "nothing") for each in (ours, theirs)]
            yield Difference(line, "error", "gpuarr raised {}, and NumPy {}".format(*words))


def _layouts(ours, theirs):
    for (line, name), expected in theirs.layouts.items():
        actual = ours.layouts[line, name]
        for kind, a, b in zip(("dtype", "shape", "order"), actual, expected, strict=True):
            if a != b:
                what = f"shape {actual[1]} with strides" if kind == "order" else kind
                yield Difference(line, kind, f"{name} has {what} {a}, not {b}")
                break


def _wrong_values(actual, seen):
    expected = np.asarray(seen.array)
    if actual.shape != expected.shape:
        return f"shape {actual.shape}, not {expected.shape}"
    right = np.ones(expected.shape, bool)
    for a, b in ((actual.real, expected.real), (actual.imag, expected.imag)):
        right &= (a == b) | ((a != a) & (b != b))
    if seen.allowed is not None:
        with np.errstate(invalid="ignore"):
            error = np.abs(actual.astype(complex) - expected)
        right |= (error <= seen.allowed) | np.isinf(seen.allowed)
    if right.all():
        return None
    at = tuple(np.argwhere(~right)[0].tolist())
    return f"{(~right).sum()} of {right.size} differ; at {at}, {actual[at]} is not {expected[at]}"


def shrunk(program, fails):
    """`program` without the statements that `fails(program)` does not need."""
    for line in reversed(range(len(program))):
        shorter = program[:line] + program[line + 1 :]
        is_valid = all(issubclass(kind, REFUSALS) for kind, _ in run(shorter, np).errors.values())
        if is_valid and fails(shorter):
            program = shorter
    return program


def listing(program, found=(), is_brief=False):
    """The source, with each difference as a comment below its line."""
    lines = []
    for line, statement in enumerate([*program, "# At the end:"]):
        notes = [f"# ^^^ {each.kind}: {each.message}" for each in found if each.line == line]
        if notes or not is_brief:
            lines += [statement, *notes]
    return "\n".join(lines).removesuffix("\n# At the end:")
