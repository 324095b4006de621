"""Which elements of a buffer a kernel walks."""

from __future__ import annotations


class View:
    """The numbers count elements. An axis of length 1 has stride 0."""

    __slots__ = ("offset", "shape", "strides")

    def __init__(self, shape: tuple[int, ...], strides: tuple[int, ...], offset: int) -> None:
        self.shape = shape
        self.strides = strides
        self.offset = offset


def dense_strides(shape: tuple[int, ...], order: tuple[int, ...]) -> tuple[int, ...]:
    """The strides of elements that follow one another when the axes are walked in `order`."""
    strides = [0] * len(shape)
    step = 1
    for place in range(len(order) - 1, -1, -1):
        axis = order[place]
        size = shape[axis]
        if size > 1:
            strides[axis] = step
        step *= size
    return tuple(strides)
