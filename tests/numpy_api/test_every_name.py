"""Walks the installed NumPy: each public name and keyword exists, or is listed as left out.

The list is `gpuarr/_numpy/left_out.py`. What a NumPy newer than `KNOWN_NUMPY` adds only warns.
"""

import inspect
import operator
import warnings

import numpy as np
import pytest

import gpuarr as ga
from gpuarr._numpy.left_out import LEFT_OUT

KNOWN_NUMPY = "2.4"

MODULES = ["", "linalg", "fft", "random", "emath", "lib.stride_tricks", "polynomial", "testing"]
MODULES += [
    f"polynomial.{name}" for name in np.polynomial.__all__ if name.islower() and "_d" not in name
]
OBJECTS = {
    "ndarray": lambda xp: xp.ones((2, 2)),
    "ufunc": lambda xp: xp.add,
    "poly1d": lambda xp: xp.poly1d([1, 2]),
    "random.Generator": lambda xp: xp.random.default_rng(0),
    "random.RandomState": lambda xp: xp.random.RandomState(0),
}
UNWANTED_KEYWORDS = {
    "einsum_path(einsum_call=)",  # NumPy calls it private.
    "random.Generator(bit_generator=)",  # The released name is `seed`, and it takes either.
    "ndarray.choose(choices=)",  # NumPy shows it, and refuses it.
}
ABSENT = {path: group for group in LEFT_OUT for path in group.names}

each_owner = pytest.mark.parametrize(
    "owner", [*MODULES, *OBJECTS], ids=lambda name: name or "numpy"
)


def resolve(xp, owner):
    if owner in OBJECTS:
        return OBJECTS[owner](xp)
    return operator.attrgetter(owner)(xp) if owner else xp


def numpys_names(owner):
    theirs = resolve(np, owner)
    names = getattr(theirs, "__all__", None) or dir(theirs)
    return {name: f"{owner}.{name}".lstrip(".") for name in names if not name.startswith("_")}


def member(namespace, name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        return getattr(namespace, name, ...)


def report(faults):
    is_newer = np.lib.NumpyVersion(np.__version__).minor > int(KNOWN_NUMPY.split(".")[1])
    if faults and (is_newer or not np.__version__.startswith("2.")):
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.warn(f"NumPy {np.__version__} has what gpuarr lacks: {faults}", stacklevel=2)
    else:
        assert not faults, "\n".join(faults)


def lacking_keywords(theirs, ours):
    try:
        wanted, taken = (inspect.signature(each).parameters.values() for each in (theirs, ours))
    except (TypeError, ValueError):  # Not a function, or one in C that has no signature.
        return []
    if any(each.kind is each.VAR_KEYWORD for each in taken):
        return []
    wanted, taken = (
        {each.name for each in side if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
        for side in (wanted, taken)
    )
    return sorted(wanted - taken)


@each_owner
def test_every_name_exists_or_is_listed(owner):
    theirs, ours = resolve(np, owner), resolve(ga, owner)
    report(
        [
            path
            for name, path in numpys_names(owner).items()
            if path not in ABSENT and member(ours, name) is ... and member(theirs, name) is not ...
        ]
    )


@each_owner
def test_every_keyword_is_taken(owner):
    theirs, ours = resolve(np, owner), resolve(ga, owner)
    report(
        [
            f"{path}({keyword}=)"
            for name, path in numpys_names(owner).items()
            for keyword in lacking_keywords(member(theirs, name), member(ours, name))
            if f"{path}({keyword}=)" not in UNWANTED_KEYWORDS
        ]
    )


def test_every_ufunc_is_one():
    faults = []
    for name in set(np.__all__) - set(ABSENT):
        if isinstance(theirs := member(np, name), np.ufunc):
            wanted = set(numpys_names("ufunc"))
            if theirs.nout > 1 or theirs.signature:  # NumPy has these methods only to raise.
                wanted -= {"accumulate", "at", "reduce", "reduceat"}
                wanted -= {"outer"} if theirs.signature else set()
            faults += [f"{name}.{each}" for each in wanted if not hasattr(member(ga, name), each)]
    report(faults)


@pytest.mark.parametrize("path", ABSENT)
def test_a_listed_name_gives_its_reason_and_way_round(path):
    owner, _, name = path.rpartition(".")
    with pytest.raises(AttributeError) as raised:
        getattr(resolve(ga, owner), name)
    assert f"{path}. {ABSENT[path].reason} {ABSENT[path].way_round}" in str(raised.value)


def test_a_misspelt_name_is_an_ordinary_error():
    with pytest.raises(AttributeError, match="module 'gpuarr' has no attribute 'zeroes'"):
        ga.zeroes  # noqa: B018
