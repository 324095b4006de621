"""The elementwise functions, under the standard's names and NumPy's."""

from __future__ import annotations

import builtins
import functools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of, layout_of, view_of, with_access
from ..._core.array import READ_ONLY, Array
from ..._core.layout import complex_part, named_order
from ..._core.operations import Operation, apply, as_array, as_operands
from ..._kernels.types import value_dtype
from ..creation.arrays import zeros_like
from ..data_types.casting import copy
from ..indexing.selection import where
from ..manipulation.orders import in_order
from ..ufuncs.output import deliver
from ..ufuncs.pair import PairUfunc
from ..ufuncs.ufunc import Ufunc


def _compare_any_integer(
    operation: Operation, operands: Sequence[Any]
) -> tuple[Operation, Sequence[Any]]:
    """`x < 300` is valid for int8, although 300 is not an int8."""
    if type(operands[0]) is not int and type(operands[1]) is not int:
        return operation, operands
    operands = as_operands(operands)
    for side in (0, 1):
        number, other = operands[side], operands[1 - side]
        if type(number) is int and isinstance(other, Array) and other.dtype.kind in "iu":
            limits = np.iinfo(other.dtype)
            if not limits.min <= number <= limits.max:
                operands[side] = np.float32(math.inf if number > 0 else -math.inf)
    return operation, operands


def _simplify_power(
    operation: Operation, operands: Sequence[Any]
) -> tuple[Operation, Sequence[Any]]:
    """As in NumPy, the exponents 2, 0.5 and -1 mean square, sqrt and reciprocal."""
    base, exponent = operands
    is_square = type(exponent) is int and exponent == 2 and operation is power._operation
    if is_square and type(base) is Array and layout_of(base).dtype.kind != "b":
        return square._operation, (base,)  # So common that it is worth answering first.
    if type(base) is not Array or type(exponent) not in (int, float):
        base, exponent = operands = as_operands(operands)
        if type(base) is not Array and type(exponent) is not Array:
            base, exponent = operands = as_array(base), exponent
    given: Any = getattr(base, "dtype", type(base)), getattr(exponent, "dtype", type(exponent))
    is_signed, simpler = _power_rules(operation, *given)
    if is_signed and _has_negative(exponent):
        raise ValueError("Integers to negative integer powers are not allowed.")
    if type(exponent) is not Array and exponent in simpler:
        return simpler[exponent]._operation, (base,)
    return operation, operands


@functools.lru_cache(maxsize=None, typed=True)
def _power_rules(operation: Operation, *kinds: Any) -> tuple[bool, dict[float, Ufunc]]:
    """Whether the result is a signed integer, and the functions that stand in for exponents."""
    result = operation.resolve(*(np.dtype(kind) if kind is bool else kind for kind in kinds))[-1]
    simpler: dict[float, Ufunc] = {}
    if result == kinds[0]:
        simpler = {2: square, 0.5: sqrt, -1: reciprocal} if result.kind in "fc" else {2: square}
    return result.kind == "i", simpler


def _has_negative(exponent: Any) -> bool:
    if isinstance(exponent, Array):  # The one elementwise call that waits for the device.
        return exponent.dtype.kind == "i" and exponent.size > 0 and int(exponent.min()) < 0
    return bool(exponent < 0)


# Arithmetic
add = Ufunc(np.add)
subtract = Ufunc(np.subtract)
multiply = Ufunc(np.multiply)
divide = true_divide = Ufunc(np.divide)
floor_divide = Ufunc(np.floor_divide)
remainder = mod = Ufunc(np.remainder)
fmod = Ufunc(np.fmod)
pow = power = Ufunc(np.power, _simplify_power)
float_power = Ufunc(np.float_power)
gcd = Ufunc(np.gcd)
lcm = Ufunc(np.lcm)
square = Ufunc(np.square)
reciprocal = Ufunc(np.reciprocal)
sqrt = Ufunc(np.sqrt)
cbrt = Ufunc(np.cbrt)
hypot = Ufunc(np.hypot)
negative = Ufunc(np.negative)
positive = Ufunc(np.positive)
abs = absolute = Ufunc(np.absolute)
fabs = Ufunc(np.fabs)
sign = Ufunc(np.sign)
heaviside = Ufunc(np.heaviside)
conj = conjugate = Ufunc(np.conjugate)

# Exponentials and logarithms
exp = Ufunc(np.exp)
exp2 = Ufunc(np.exp2)
expm1 = Ufunc(np.expm1)
log = Ufunc(np.log)
log1p = Ufunc(np.log1p)
log2 = Ufunc(np.log2)
log10 = Ufunc(np.log10)
logaddexp = Ufunc(np.logaddexp)
logaddexp2 = Ufunc(np.logaddexp2)

# Trigonometry
sin = Ufunc(np.sin)
cos = Ufunc(np.cos)
tan = Ufunc(np.tan)
asin = arcsin = Ufunc(np.arcsin)
acos = arccos = Ufunc(np.arccos)
atan = arctan = Ufunc(np.arctan)
atan2 = arctan2 = Ufunc(np.arctan2)
sinh = Ufunc(np.sinh)
cosh = Ufunc(np.cosh)
tanh = Ufunc(np.tanh)
asinh = arcsinh = Ufunc(np.arcsinh)
acosh = arccosh = Ufunc(np.arccosh)
atanh = arctanh = Ufunc(np.arctanh)
deg2rad = radians = Ufunc(np.deg2rad)
rad2deg = degrees = Ufunc(np.rad2deg)

# Rounding and the floating-point format
floor = Ufunc(np.floor)
ceil = Ufunc(np.ceil)
trunc = Ufunc(np.trunc)
rint = Ufunc(np.rint)
copysign = Ufunc(np.copysign)
nextafter = Ufunc(np.nextafter)
spacing = Ufunc(np.spacing)
ldexp = Ufunc(np.ldexp)
signbit = Ufunc(np.signbit)
isnan = Ufunc(np.isnan)
isinf = Ufunc(np.isinf)
isfinite = Ufunc(np.isfinite)

# Comparisons
equal = Ufunc(np.equal, _compare_any_integer)
not_equal = Ufunc(np.not_equal, _compare_any_integer)
less = Ufunc(np.less, _compare_any_integer)
less_equal = Ufunc(np.less_equal, _compare_any_integer)
greater = Ufunc(np.greater, _compare_any_integer)
greater_equal = Ufunc(np.greater_equal, _compare_any_integer)
maximum = Ufunc(np.maximum)
minimum = Ufunc(np.minimum)
fmax = Ufunc(np.fmax)
fmin = Ufunc(np.fmin)

# Logic and bits
logical_and = Ufunc(np.logical_and)
logical_or = Ufunc(np.logical_or)
logical_xor = Ufunc(np.logical_xor)
logical_not = Ufunc(np.logical_not)
bitwise_and = Ufunc(np.bitwise_and)
bitwise_or = Ufunc(np.bitwise_or)
bitwise_xor = Ufunc(np.bitwise_xor)
bitwise_count = Ufunc(np.bitwise_count)
bitwise_invert = bitwise_not = invert = Ufunc(np.invert)
bitwise_left_shift = left_shift = Ufunc(np.left_shift)
bitwise_right_shift = right_shift = Ufunc(np.right_shift)


# Two results
divmod = PairUfunc(np.divmod, "floor_divide", "remainder")
frexp = PairUfunc(np.frexp, "frexp_fraction", "frexp_exponent")
modf = PairUfunc(np.modf, "modf_fraction", "trunc")


def real(val: Any) -> Array:
    """A view of the real parts."""
    array = as_array(val)
    return view_of(array, complex_part(layout_of(array), 0)) if array.dtype.kind == "c" else array


def imag(val: Any) -> Array:
    """A view of the imaginary parts; for a real array, read-only zeros."""
    array = as_array(val)
    if array.dtype.kind == "c":
        return view_of(array, complex_part(layout_of(array), 1))
    zeros = zeros_like(array, order="A")
    return with_access(zeros, READ_ONLY)


def angle(z: Any, deg: bool = False) -> Array:
    """The angle of complex numbers from the positive real axis, in radians or degrees."""
    array = as_array(z)
    result = arctan2(array.imag if array.dtype.kind == "c" else 0, array.real)
    return rad2deg(result) if deg else result


def clip(
    a: Any,
    min: Any = None,
    max: Any = None,
    out: Array | None = None,
    *,
    a_min: Any = None,
    a_max: Any = None,
) -> Array:
    """Limit the values to [min, max]. `a_min` and `a_max` are NumPy's other names for these."""
    min, max = a_min if min is None else min, a_max if max is None else max
    result = a = as_array(a)
    if a.dtype.kind in "iu":  # A bound that the dtype cannot hold limits nothing.
        min = None if type(min) is int and min <= np.iinfo(a.dtype).min else min
        max = None if type(max) is int and max >= np.iinfo(a.dtype).max else max
    if min is not None:
        result = maximum(result, min)
    if max is not None:
        result = minimum(result, max)
    return deliver(copy(a) if result is a else result, out)


def round(a: Any, decimals: int = 0, out: Array | None = None) -> Array:
    """Round half to even, at the given number of decimals."""
    a, decimals = as_array(a), operator.index(decimals)
    scale = 10.0 ** builtins.min(builtins.abs(decimals), 308)
    if a.dtype.kind in "iu" and decimals >= 0:
        result = copy(a)
    elif a.dtype.kind in "iu":
        result = _round_integers(a, 10**-decimals)
    elif decimals == 0:
        result = rint(a)
    elif a.dtype.kind == "c":
        result = copy(a)
        result.real, result.imag = round(a.real, decimals), round(a.imag, decimals)
    elif decimals > 0:
        result = rint(a * scale) / scale
    else:
        result = rint(a / scale) * scale
    if decimals and a.dtype.kind == "f" and out is None:
        result = in_order(result, named_order("A", a.ndim, layout_of(a)))
    return deliver(result, out)


def _round_integers(x: Array, unit: int) -> Array:
    """To a multiple of an even `unit`, without floats: float32 may be all that the device has."""
    wide = x if x.dtype == np.uint64 else x.astype(np.int64)
    if unit > np.iinfo(wide.dtype).max:
        return x * 0
    count, rest = divmod(wide, unit)
    rounded: Array = (count + (rest + count % 2 > unit // 2)) * unit
    return rounded.astype(x.dtype)


around = round


def fix(x: Any, out: Array | None = None) -> Array:
    """Round towards zero, as `trunc` does."""
    return trunc(x, out=out)


def sinc(x: Any) -> Array:
    """`sin(pi * x) / (pi * x)`, and 1 at 0."""
    angles: Array = math.pi * as_array(x)
    return where(angles == 0, 1, sin(angles) / angles)


_I0 = Operation("special_i0", lambda given: (given, given))


def i0(x: Any) -> Array:
    """The modified Bessel function of the first kind and of order 0."""
    array = as_array(x)
    if array.dtype.kind == "c":
        raise TypeError("i0 not supported for complex values")
    dtype = dtypes.chosen(
        None, array.dtype if array.dtype.kind == "f" else float, context_of(array)
    )
    return apply(_I0, array.astype(value_dtype(dtype), copy=False)).astype(dtype, copy=False)
