"""Einstein summation, as views, sums and a chain of matrix products."""

from __future__ import annotations

import itertools
import math
import operator
import re
import string
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core import layout as layouts
from ..._core.access import layout_of, view_of
from ..._core.array import Array
from ..._core.operations import as_arrays, common_context
from ..._kernels.types import value_dtype
from ..data_types.casting import astype, check_cast
from ..manipulation.orders import in_order, iteration_order
from ..math.elementwise import multiply
from ..statistics import reductions as statistics
from ..ufuncs.output import deliver, in_named_order
from .tensor_products import common_dtype, contract, finished, sum_of_products

Label = str | int
"""A letter, or for an axis under `...` its position from the end."""

_LETTERS = string.ascii_uppercase + string.ascii_lowercase
_SUBSCRIPTS = re.compile(r"([A-Za-z]*)(?:(\.\.\.)([A-Za-z]*))?")


class _Term(NamedTuple):
    array: Array
    labels: list[Label]

    def arranged(self, labels: Sequence[Label]) -> Array:
        """A view with one axis for each of `labels`.

        An axis that the term lacks has length 1, and axes with one label become their diagonal.
        """
        old = layout_of(self.array)
        shape, strides = dict.fromkeys(labels, 1), dict.fromkeys(labels, 0)
        for label, size, stride in zip(self.labels, old.shape, old.strides, strict=True):
            if label in shape:
                shape[label] = size
                strides[label] += stride
        new = layouts.make_layout((*shape.values(),), [*strides.values()], old.offset, old.dtype)
        return view_of(self.array, new)


def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: str = "safe",
    optimize: Any = False,
) -> Array:
    """NumPy's `einsum`, with subscripts as a string or as lists of numbers.

    Operands are always contracted in pairs, the smallest result first, whatever `optimize` says.
    """
    subscripts, values = _subscripts_and_values(operands)
    arrays = as_arrays(*values, *([out] if isinstance(out, Array) else []))
    if dtype is None:
        result_dtype = common_dtype(arrays)
    else:
        result_dtype = dtypes.requested(dtype, common_context(arrays))
        for array in arrays[: len(values)]:
            check_cast(array.dtype, result_dtype, "an operand of einsum", casting)
    if isinstance(out, Array):
        check_cast(result_dtype, out.dtype, "the result of einsum", casting)
    terms, output = _parse(subscripts, arrays[: len(values)])
    sizes = _sizes(terms)
    wants_c_order = out is None and _is_c_order_in_numpy(terms, output, sizes)
    terms = [_simplified(term, sizes) for term in terms]

    counts = Counter([*output, *(label for term in terms for label in term.labels)])
    is_one_step = len(terms) <= 2 and 1 not in counts.values()
    # A float16 intermediate would be rounded, and could overflow.
    working = result_dtype if is_one_step else value_dtype(result_dtype)
    terms = [_Term(astype(array, working, copy=False), labels) for array, labels in terms]
    terms = [_summed(term, [each for each in term.labels if counts[each] == 1]) for term in terms]
    while len(terms) > 1:
        terms = _with_one_pair_contracted(terms, output, sizes)
    result = terms[0].arranged(output)
    if wants_c_order:
        result = in_order(result)
    # A scalar is never a view of an operand.
    result = finished(result if output else result.copy(), result_dtype)
    if isinstance(out, Array):
        return deliver(result.astype(out.dtype, copy=False), out)
    return deliver(result if order == "K" else in_named_order(result, order, arrays), out)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """NumPy's order of contractions and its report, from the shapes alone; see `einsum`."""
    stand_ins = [np.broadcast_to(0.0, x.shape) if isinstance(x, Array) else x for x in operands]
    return np.einsum_path(*stand_ins, optimize=optimize)


def _subscripts_and_values(operands: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    if len(operands) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(operands[0], str):
        return "".join(operands[0].split()), operands[1:]
    subscripts = ",".join(map(_as_letters, operands[1::2]))
    if len(operands) % 2:
        return f"{subscripts}->{_as_letters(operands[-1])}", operands[:-1:2]
    return subscripts, operands[::2]


def _as_letters(numbers: Sequence[Any]) -> str:
    for number in numbers:
        if number is not ... and not 0 <= operator.index(number) < len(_LETTERS):
            raise ValueError(f"subscript {number} is not within the valid range [0, 52)")
    return "".join("..." if number is ... else _LETTERS[number] for number in numbers)


def _parse(subscripts: str, arrays: Sequence[Array]) -> tuple[list[_Term], list[Label]]:
    inputs, arrow, written_output = subscripts.partition("->")
    texts = inputs.split(",")
    if len(texts) != len(arrays):
        raise ValueError(f"{subscripts!r} describes {len(texts)} operands, not {len(arrays)}")
    terms = []
    for text, array in zip(texts, arrays, strict=True):
        labels = _labels(text, array.ndim - len(text.replace(".", "")))
        if len(labels) != array.ndim:
            raise ValueError(f"subscripts {text!r} do not fit an operand of shape {array.shape}")
        terms.append(_Term(array, labels))

    counts = Counter(label for term in terms for label in term.labels)
    unnamed = sum(isinstance(label, int) for label in counts)
    if not arrow:
        once = sorted(label for label in counts if isinstance(label, str) and counts[label] == 1)
        written_output = "..." + "".join(once)
    output = _labels(written_output, unnamed)
    if unnamed and "..." not in written_output:
        raise ValueError(f"the output of {subscripts!r} needs '...' for the operands' other axes")
    for label in output:
        if label not in counts or output.count(label) > 1:
            raise ValueError(f"output subscript {label!r} must appear once, and in an operand too")
    return terms, output


def _labels(text: str, unnamed: int) -> list[Label]:
    match = _SUBSCRIPTS.fullmatch(text)
    if match is None:
        raise ValueError(f"invalid subscripts {text!r}: use letters and at most one '...'")
    before, dots, after = match.groups("")
    return [*before, *(range(-unnamed, 0) if dots else ()), *after]


def _sizes(terms: Sequence[_Term]) -> dict[Label, int]:
    sizes: dict[Label, int] = {}
    for array, labels in terms:
        for label, size in zip(labels, array.shape, strict=True):
            on_diagonal = array.shape[labels.index(label)]
            known = on_diagonal if on_diagonal != size else sizes.get(label, 1)
            if on_diagonal != size or len({size, known} - {1}) > 1:
                name = repr(label) if isinstance(label, str) else "'...'"
                raise ValueError(f"einsum: the axes {name} have lengths {known} and {size}")
            sizes[label] = known if size == 1 else size
    return sizes


def _is_c_order_in_numpy(
    terms: Sequence[_Term], output: Sequence[Label], sizes: dict[Label, int]
) -> bool:
    """Whether NumPy's result is a new array in C order. Its other orders are not worth a copy."""
    labels = [*output, *sorted(set(sizes) - set(output), key=str)]
    if len(terms) == 1 and len(labels) == len(output):
        return False
    order = iteration_order([layout_of(term.arranged(labels)) for term in terms])
    kept = [d for d in order if d < len(output) and sizes[labels[d]] > 1]
    return kept == sorted(kept)


def _simplified(term: _Term, sizes: dict[Label, int]) -> _Term:
    """The term with its diagonals taken, and without the axes along which it is broadcast."""
    own = dict(zip(term.labels, term.array.shape, strict=True))
    labels = [label for label, size in own.items() if size == sizes[label]]
    return _Term(term.arranged(labels), labels)


def _summed(term: _Term, labels: Collection[Label]) -> _Term:
    if not labels:
        return term
    axes = tuple(map(term.labels.index, labels))
    total = statistics.sum(term.array, axes, term.array.dtype)
    return _Term(total, [label for label in term.labels if label not in labels])


def _with_one_pair_contracted(
    terms: list[_Term], output: Sequence[Label], sizes: dict[Label, int]
) -> list[_Term]:
    def others(pair: tuple[int, int]) -> list[_Term]:
        return [term for index, term in enumerate(terms) if index not in pair]

    def needed(pair: tuple[int, int]) -> set[Label]:
        return {*output, *(label for term in others(pair) for label in term.labels)}

    def result_size(pair: tuple[int, int]) -> int:
        labels = needed(pair) & {*terms[pair[0]].labels, *terms[pair[1]].labels}
        return math.prod(sizes[label] for label in labels)

    pair = min(itertools.combinations(range(len(terms)), 2), key=result_size)
    return [*others(pair), _contracted(terms[pair[0]], terms[pair[1]], needed(pair))]


def _contracted(left: _Term, right: _Term, needed: set[Label]) -> _Term:
    shared = [label for label in left.labels if label in right.labels]
    stacked = [label for label in shared if label in needed]
    summed = [label for label in shared if label not in needed]
    rows = [label for label in left.labels if label not in shared]
    columns = [label for label in right.labels if label not in shared]
    labels = stacked + rows + columns
    if not summed:
        result = multiply(left.arranged(labels), right.arranged(labels))
    elif not rows and not columns:
        axes = tuple(map(shared.index, summed))
        result = sum_of_products(left.arranged(shared), right.arranged(shared), axes)
    else:
        a, b = left.arranged(stacked + rows + summed), right.arranged(stacked + summed + columns)
        result = contract(a, b, stacked=len(stacked), summed=len(summed))
    return _Term(result, labels)
