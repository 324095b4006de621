"""Writes down what a release promises, for `tests/test_promises.py`.

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE:tests python tests/released/record.py tests/released/VERSION

Run it once for each release. What it has written is never changed.
"""

import inspect
import json
import os
import pickle
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import click
import driver_records
import numpy as np

import gpuarr as ga
from gpuarr._cli.main import main

MODULES = ("", ".dask", ".fft", ".lib", ".lib.stride_tricks", ".linalg", ".random")
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
BENCH = ("bench", "copy", "--size", "50", "--repeat", "1")
TUNED = {"POCL_7": "cpu", "H100": "large"}
"""The role that is tuned, for two devices of `driver_records`."""
ADD = "__kernel void add(__global int *x) { x[get_global_id(0)] += N; }"

_NO_PROMISE = {"__module__", "__doc__", "__dict__", "__weakref__", "__slots__", "__annotations__"}
_NO_PROMISE |= {"__getstate__", "__setstate__", "__reduce__", "__reduce_ex__", "__init__"}


def public_objects():
    modules = [import_module(f"gpuarr{each}") for each in MODULES]
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}


def members(value):
    """Those of a class of ours, or of the class of one of our objects."""
    owner = value if isinstance(value, type) else type(value)
    ours = [each for each in owner.__mro__ if each.__module__.startswith("gpuarr")]
    names = {name for each in ours for name in vars(each)}
    names |= set(vars(value)) if ours and owner is not value else set()
    is_public = lambda name: not name.startswith("_") or name.endswith("__")  # noqa: E731
    return sorted(filter(is_public, names - _NO_PROMISE))


def parameters(function):
    """Each as "KIND name" or "KIND name=default". The default is "..." unless it is a literal."""

    def described(each):
        text = f"{each.kind.name} {each.name}"
        if each.default is each.empty:
            return text
        is_literal = isinstance(each.default, int | float | str | tuple | None)
        return f"{text}={repr(each.default) if is_literal else '...'}"

    return [described(each) for each in inspect.signature(function).parameters.values()]


def surface():
    """Every public name, with its parameters if it is a function of ours."""
    listing = {}
    for path, value in public_objects().items():
        is_ours = getattr(value, "__module__", "").startswith("gpuarr")
        is_made_by_us = value in (ga.Array, ga.Device, ga.Evaluation) if is_ours else False
        is_error = isinstance(value, type) and issubclass(value, Exception)
        has_signature = is_ours and callable(value) and not is_made_by_us and not is_error
        listing[path] = parameters(value) if has_signature else None
        # All ufuncs have the same members.
        for name in members(value) if isinstance(value, type) or value is ga.add else ():
            member = getattr(value, name)
            is_method = inspect.isroutine(member) and not name.startswith("__")
            listing[f"{path}.{name}"] = parameters(member) if is_method else None
    return listing


def flags():
    def described(each):
        choices = list(each.type.choices) if isinstance(each.type, click.Choice) else None
        default = each.default if isinstance(each.default, int | str) else None
        repeats = each.multiple or each.nargs == -1
        is_flag = getattr(each, "is_flag", False)
        return [each.required, is_flag, repeats, default or None, choices]

    return {
        f"{name} {flag if isinstance(each, click.Option) else f'#{position}'}": described(each)
        for name, command in {"gpuarr": main, **main.commands}.items()
        for position, each in enumerate(command.params)
        for flag in each.opts
    }


def host_arrays():
    block = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    return {
        "C order": block.astype(np.float32),
        "permuted": block.transpose(2, 0, 1),
        "bool": block[0] > 4,
        "complex": np.array([1 + 2j, np.nan], np.complex64),
        "empty": np.zeros((0, 3), np.float16),
        "0-d": np.array(7, np.uint64),
    }


def used_generator():
    generator = ga.random.default_rng(5)
    generator.random(3, np.float32)
    return generator


def _pickles():
    x, matrix = ga.asarray([3, 1, 3], "int32"), ga.asarray([[2, 0], [0, 1]], "float32")
    program = ga.Program(ADD, defines={"N": 2})
    with ga.profile() as counts:
        ga.asarray([1, 2], "int32").sum().item()
    counts._records.clear(), counts._totals.clear()  # They name this machine's files.
    others = {
        "scalar": x[0],
        "generator": used_generator(),
        "elementwise": ga.elementwise("a, int b", "a * b + 1", returns="int32"),
        "program": program,
        "kernel": program.add,
        "local": ga.LocalArray(2, "float32"),
        "flags": x.flags,
        "finfo": ga.finfo("float32"),
        "memory": x.device.memory(),
        "profile": counts,
        "error": ga.BuildError("no"),
        **{
            name: getattr(ga, name)(x) for name in ("unique_all", "unique_counts", "unique_inverse")
        },
        **{name: getattr(ga.linalg, name)(matrix) for name in ("eigh", "qr", "slogdet", "svd")},
    }
    arrays = {name: ga.asarray(each) for name, each in host_arrays().items()}
    by_name = {path: each for path, each in public_objects().items() if inspect.isfunction(each)}
    beside = []
    apart = pickle.dumps(arrays, 5, buffer_callback=beside.append)
    return {
        "arrays": [pickle.dumps(arrays, each) for each in PROTOCOLS],
        "generators": [pickle.dumps(used_generator(), each) for each in PROTOCOLS],
        "out of band": (apart, [bytes(each) for each in beside]),
        "others": {name: pickle.dumps(each) for name, each in others.items()},
        "functions": pickle.dumps(by_name),
        "next draws": used_generator().random(4, np.float32).tolist(),
    }


def _write_tuning(folder):
    from gpuarr._kernels.matmul import tiles, tuning_file
    from gpuarr._runtime.capabilities import describe

    with tempfile.TemporaryDirectory() as cache:
        os.environ["GPUARR_CACHE_DIR"] = cache
        for name, role in TUNED.items():
            device = describe(getattr(driver_records, name))
            tile = list(tiles.candidates(device, np.dtype("float32"), role))[-1]
            tuning_file.save(device, {("float32", role): tile})
        shutil.copytree(Path(cache, "tuning"), folder / "tuning", copy_function=shutil.copyfile)


def _write_listing(path, listing):
    rows = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(listing.items()))
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    _write_listing(folder / "names.json", surface())
    _write_listing(folder / "flags.json", flags())
    (folder / "pickles.pickle").write_bytes(pickle.dumps(_pickles(), 4))
    for name in "bench.json", "bench.csv":
        main([*BENCH, "--output", str(folder / name)], standalone_mode=False)
    _write_tuning(folder)
