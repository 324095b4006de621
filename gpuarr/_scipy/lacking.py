"""The errors for a name or an option of SciPy's that gpuarr does not have."""

from collections.abc import Callable
from typing import NoReturn


def _way_round(path: str) -> str:
    on_host = "A.to_scipy() and np.asarray(x)" if "sparse" in path else "np.asarray(x)"
    return f"To run it on the host, call SciPy with {on_host}."


def lacking_names(module: str) -> Callable[[str], NoReturn]:
    """The `__getattr__` for the public module with this `__name__`.

    Assign it under `if not TYPE_CHECKING`, or type checkers will accept any name.
    """

    def refuse(name: str) -> NoReturn:
        message = f"module {module!r} has no attribute {name!r}"
        if not name.startswith("_"):
            theirs = f"{module.removeprefix('gpuarr.')}.{name}"
            message += f": gpuarr does not implement {theirs}. {_way_round(theirs)}"
        raise AttributeError(message)

    return refuse


def lacking_option(function: str, option: str) -> NotImplementedError:
    """The error to raise for, say, `("ndimage.zoom", "order=5")`."""
    return NotImplementedError(
        f"gpuarr does not implement scipy.{function} with {option}. {_way_round(function)}"
    )
