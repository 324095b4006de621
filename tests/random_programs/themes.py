"""The dtypes, sizes and operations of a run of programs, which so share most of their kernels."""

import random

import numpy as np

PROGRAMS_PER_THEME = 10

DTYPES = [np.dtype(code) for code in "fqeFdB?fiDQdbHfhI"]  # All 14, the unlike ones first.
RANKS_AND_SIDES = [
    *((2, 6), (2, 67), (1, 37), (3, 5), (2, 7), (1, 5000)),
    *((3, 18), (2, 16), (4, 3), (2, 259), (2, 32)),
]

SYMBOLS = {"add": "+", "subtract": "-", "multiply": "*", "floor_divide": "//", "remainder": "%"}
SYMBOLS |= {"bitwise_xor": "^", "bitwise_and": "&", "bitwise_or": "|", "right_shift": ">>"}

_ORDERED = ["maximum", "minimum"]
_BITWISE = ["bitwise_xor", "bitwise_and", "bitwise_or"]
_INTEGER = ["add", "subtract"] * 4 + ["multiply", "floor_divide", "remainder", "right_shift"]
# NumPy's complex product is fused or not by the CPU that it runs on, so it has no one answer.
_BINARY = {
    "b": ["add", "multiply", "not_equal", "less", *_BITWISE, *_ORDERED],
    "i": _INTEGER + _BITWISE + _ORDERED,
    "u": _INTEGER + _BITWISE + _ORDERED,
    "f": ["add", "subtract", "multiply"] * 3 + _ORDERED,
    "c": ["add", "subtract"],
}
_UNARY = {
    "b": ["invert"],
    "i": ["negative", "absolute", "invert", "sign", "square"],
    "u": ["negative", "invert", "square"],
    "f": ["negative", "absolute", "floor", "rint", "sign", "square"],
    "c": ["negative", "conjugate"],
}


def in_turn(choices, number, count):
    """The `number`th `count` of the choices. Each round through them is in a new order."""
    picked = []
    for position in range(number * count, (number + 1) * count):
        turn, place = divmod(position, len(choices))
        picked.append(random.Random(turn).sample(choices, len(choices))[place])
    return picked


class Theme:
    def __init__(self, number, has_float64, has_exact_division):
        self.number, self.has_exact_division = number, has_exact_division
        choose = random.Random(number)

        def is_offered(dtype):
            return has_float64 or dtype not in (np.float64, np.complex128)

        offered = list(filter(is_offered, DTYPES))
        self.has_float64, self.dtype = has_float64, offered[number % len(offered)]
        mixable = [each for each in offered if is_offered(np.result_type(self.dtype, each))]
        self.other_dtype = choose.choice(mixable) if number % 3 == 2 else self.dtype
        self.dtypes = self.dtype, self.other_dtype, np.result_type(self.dtype, self.other_dtype)
        self.rank, self.side = RANKS_AND_SIDES[number % len(RANKS_AND_SIDES)]
        self.binary = {kind: choose.choice(names) for kind, names in _BINARY.items()}
        self.unary = {kind: choose.choice(names) for kind, names in _UNARY.items()}
        # From 256 KiB on, NumPy's operators reuse a temporary, and with it its memory order.
        self.has_operators = self.side**self.rank < 8192
