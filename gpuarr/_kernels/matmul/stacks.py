"""Turns a stack with any number of axes into products with one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .product import Product


class Axis(NamedTuple):
    """An axis of the stack, with its stride in each of the three arrays."""

    size: int
    a: int
    b: int
    c: int


def absorb(product: Product, axes: Sequence[Axis]) -> tuple[Product, list[Axis]]:
    """Make `product`, one matrix, cover as much of the stack as it can; return the other axes.

    Many matrices times the same one become one tall or wide product. The longest remaining axis
    becomes the batch.
    """
    left: list[Axis] = []
    for axis in sorted((each for each in axes if each.size > 1), key=lambda each: abs(each.c)):
        if taller := _with_more_rows(product, axis):
            product = taller
        elif wider := _with_more_rows(product.transposed(), axis._replace(a=axis.b, b=axis.a)):
            product = wider.transposed()
        elif left and all(
            outer == inner * left[-1].size
            for outer, inner in zip(axis[1:], left[-1][1:], strict=True)
        ):
            left[-1] = left[-1]._replace(size=left[-1].size * axis.size)
        else:
            left.append(axis)
    if not left:
        return product, []
    batch, *others = sorted(left, reverse=True)
    a, b, c = (
        matrices._replace(batch_stride=stride)
        for matrices, stride in zip((product.a, product.b, product.c), batch[1:], strict=True)
    )
    return product._replace(batch=batch.size, a=a, b=b, c=c), others


def along(product: Product, axes: Sequence[Axis]) -> Iterator[Product]:
    """`product` moved to each position on `axes`."""
    x, y, z = product.a, product.b, product.c
    for position in itertools.product(*(range(axis.size) for axis in axes)):
        a, b, c = x.offset, y.offset, z.offset
        for index, axis in zip(position, axes, strict=True):
            a, b, c = a + index * axis.a, b + index * axis.b, c + index * axis.c
        yield product._replace(
            a=x._replace(offset=a), b=y._replace(offset=b), c=z._replace(offset=c)
        )


def _with_more_rows(p: Product, axis: Axis) -> Product | None:
    a, c = p.a, p.c
    if p.m == 1:
        a, c = a._replace(row_stride=axis.a), c._replace(row_stride=axis.c)
    if axis.b == 0 and axis.a == p.m * a.row_stride and axis.c == p.m * c.row_stride:
        return p._replace(m=p.m * axis.size, a=a, c=c)
    return None
