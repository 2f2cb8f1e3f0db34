"""Scalar arithmetic. Python's numbers follow Python's rules, and typed values follow C's."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, overload

import numpy as np

from .._dtypes import BF16, BOOL, FP16, FP32, INT64, DataType
from .._errors import InvalidType
from .ir import Value, builder, compute, inside

_INFINITY_BITS = {FP16: 0x7C00, BF16: 0x7F80, FP32: 0x7F800000}
_FIRST_INFINITE = {FP16: 65520.0, BF16: 2.0**128 - 2.0**119, FP32: 2.0**128 - 2.0**103}


class Scalar(Value):
    known: float | None = None
    """Its value, if it is a constant."""

    def __add__(self, other: Number) -> Scalar:
        return arithmetic("add", self, other)

    def __radd__(self, other: Number) -> Scalar:
        return arithmetic("add", other, self)

    def __sub__(self, other: Number) -> Scalar:
        return arithmetic("sub", self, other)

    def __rsub__(self, other: Number) -> Scalar:
        return arithmetic("sub", other, self)

    def __mul__(self, other: Number) -> Scalar:
        return arithmetic("mul", self, other)

    def __rmul__(self, other: Number) -> Scalar:
        return arithmetic("mul", other, self)

    def __floordiv__(self, other: Number) -> Scalar:
        return arithmetic("floordiv", self, other)

    def __mod__(self, other: Number) -> Scalar:
        return arithmetic("mod", self, other)

    def __rmod__(self, other: Number) -> Scalar:
        return arithmetic("mod", other, self)

    def __neg__(self) -> Scalar:
        return compute(Scalar(self.dtype), "arith.negf", self) if self.dtype.floating else 0 - self

    def __bool__(self) -> bool:
        raise InvalidType("this needs a value that is known at compile time")


Int = int | Scalar
Number = int | float | Scalar


def static(value: Number) -> Any:
    """The number, if it is known; otherwise None."""
    return value.known if isinstance(value, Scalar) else value


def dtype_of(value: Number) -> DataType:
    if isinstance(value, Scalar):
        return value.dtype
    return BOOL if isinstance(value, bool) else INT64 if isinstance(value, int) else FP32


def _float_literal(value: float, dtype: DataType) -> str:
    if abs(value) < _FIRST_INFINITE[dtype]:
        return np.format_float_scientific(value, trim="0")
    sign = 1 << dtype.width - 1
    return hex(sign - 1 if math.isnan(value) else _INFINITY_BITS[dtype] | (sign if value < 0 else 0))


def constant(value: float, dtype: DataType) -> Scalar:
    if dtype.width == 4 or (dtype.floating and dtype not in _INFINITY_BITS):
        raise InvalidType(f"{dtype!r} is only for storage, so no scalar can have that type")
    result = Scalar(dtype)
    if dtype.floating:
        result.known, literal = float(value), _float_literal(float(value), dtype)
    elif dtype is BOOL:
        result.known, literal = bool(value), str(int(bool(value)))
    else:
        half = 1 << dtype.width - 1 if dtype.signed else 0
        result.known = (int(value) + half) % (1 << dtype.width) - half
        literal = str(result.known)
    with inside(builder().entry):
        return compute(result, f"arith.constant {literal} : {dtype.pto}")


def convert(value: Number, dtype: DataType) -> Scalar:
    """As a cast in C."""
    if not isinstance(value, Scalar):
        return constant(value, dtype)
    source = value.dtype
    if source is dtype:
        return value
    if value.known is not None and not source.floating:
        return constant(value.known, dtype)
    if dtype is BOOL:
        return convert(compare("ne", value, 0), BOOL)
    if source.floating and dtype.floating:
        if source.width == dtype.width:
            return convert(convert(value, FP32), dtype)
        name = "extf" if dtype.width > source.width else "truncf"
    elif source.floating or dtype.floating:
        name = f"fpto{'si' if dtype.signed else 'ui'}" if source.floating else f"{'si' if source.signed else 'ui'}tofp"
    elif source is BOOL or dtype.width > source.width:
        name = "extsi" if source.signed else "extui"
    else:
        name = "trunci" if dtype.width < source.width else "bitcast"
    return compute(Scalar(dtype), f"arith.{name}", value)


def integer(value: Number) -> Int:
    """For an index, a count or an address."""
    if dtype_of(value).floating:
        raise InvalidType("an integer is needed here, not a float")
    known = static(value)
    return convert(value, INT64) if known is None else int(known)


def promoted(left: DataType, right: DataType) -> DataType:
    left, right = (INT64 if dtype is BOOL else dtype for dtype in (left, right))
    if left.floating != right.floating:
        return FP32
    return right if right.width > left.width else left


def _truncated(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


# By name: how constants fold, and the instruction for signed integers, unsigned ones and floats.
_OPERATIONS: dict[str, tuple[Callable[[int, int], int], str, str, str]] = {
    "add": (operator.add, "addi", "addi", "addf"),
    "sub": (operator.sub, "subi", "subi", "subf"),
    "mul": (operator.mul, "muli", "muli", "mulf"),
    "truediv": (_truncated, "", "", "divf"),
    "floordiv": (_truncated, "divsi", "divui", ""),
    "mod": (lambda left, right: left - _truncated(left, right) * right, "remsi", "remui", "remf"),
    "and_": (operator.and_, "andi", "andi", ""),
    "or_": (operator.or_, "ori", "ori", ""),
    "xor": (operator.xor, "xori", "xori", ""),
    "lshift": (lambda left, right: left << min(right, 64), "shli", "shli", ""),
    "rshift": (operator.rshift, "shrsi", "shrui", ""),
    "min": (min, "minsi", "minui", "minnumf"),
    "max": (max, "maxsi", "maxui", "maxnumf"),
}


def _simplified(name: str, left: Scalar, right: Scalar) -> Scalar | None:
    a, b = static(left), static(right)
    is_defined = not (b == 0 and name in ("floordiv", "mod")) and not (name.endswith("shift") and (b or 0) < 0)
    if a is not None and b is not None and is_defined:
        return constant(_OPERATIONS[name][0](a, b), left.dtype)
    if (b == 0 and name in ("add", "sub")) or (b == 1 and name in ("mul", "floordiv")):
        return left
    if (a == 0 and name == "add") or (a == 1 and name == "mul"):
        return right
    return constant(0, left.dtype) if (name == "mul" and 0 in (a, b)) or (name == "mod" and b == 1) else None


def _floor(value: Scalar) -> Scalar:
    whole = convert(convert(value, INT64), value.dtype)
    return convert(select(compare("gt", whole, value), whole - constant(1, value.dtype), whole), value.dtype)


def arithmetic(name: str, left: Number, right: Number) -> Scalar:
    """`name` is that of Python's `operator`, or `min` or `max`."""
    dtype = promoted(dtype_of(left), dtype_of(right))
    if name in ("and_", "or_", "xor") and dtype_of(left) is dtype_of(right) is BOOL:
        dtype = BOOL
    if name in ("truediv", "pow") and not dtype.floating:
        dtype = FP32
    left, right = convert(left, dtype), convert(right, dtype)
    if name == "pow":
        return compute(Scalar(dtype), "math.powf", left, right)
    if name == "floordiv" and dtype.floating:
        return _floor(arithmetic("truediv", left, right))
    instruction = _OPERATIONS[name][3 if dtype.floating else 1 if dtype.signed else 2]
    if not instruction:
        raise InvalidType("bitwise operations and shifts need integers, not floats")
    simple = None if dtype.floating else _simplified(name, left, right)
    return compute(Scalar(dtype), f"arith.{instruction}", left, right) if simple is None else simple


def compare(name: str, left: Number, right: Number) -> Int:
    """`name` is eq, ne, lt, le, gt or ge."""
    if not isinstance(left, Scalar) and not isinstance(right, Scalar):
        return bool(getattr(operator, name)(left, right))
    dtype = promoted(dtype_of(left), dtype_of(right))
    left, right = convert(left, dtype), convert(right, dtype)
    if dtype.floating:
        return compute(Scalar(BOOL), f"arith.cmpf {'u' if name == 'ne' else 'o'}{name}, *", left, right)
    if left.known is not None and right.known is not None:
        return bool(getattr(operator, name)(left.known, right.known))
    sign = "" if name in ("eq", "ne") else "s" if dtype.signed else "u"
    return compute(Scalar(BOOL), f"arith.cmpi {sign}{name}, *", left, right)


def negation(condition: Int) -> Int:
    known = static(condition)
    return arithmetic("xor", convert(condition, BOOL), True) if known is None else not known


@overload
def select(condition: Int, on: Int, off: Int) -> Int: ...


@overload
def select(condition: Int, on: Number, off: Number) -> Number: ...


def select(condition: Int, on: Number, off: Number) -> Number:
    if static(condition) is not None:
        return on if static(condition) else off
    types = dtype_of(on), dtype_of(off)
    dtype = types[0] if types[0] is types[1] else promoted(*types)
    on, off = convert(on, dtype), convert(off, dtype)
    if dtype is BOOL and {on.known, off.known} == {True, False}:
        return condition if on.known else negation(condition)
    return on if on is off else compute(Scalar(dtype), "arith.select", convert(condition, BOOL), on, off)


def minimum(left: Int, right: Int) -> Int:
    return integer(arithmetic("min", left, right))


def maximum(left: Int, right: Int) -> Int:
    return integer(arithmetic("max", left, right))


def ceil_div(count: Int, divisor: int) -> Int:
    return integer((count + (divisor - 1)) // divisor)


def i64(value: Number) -> Scalar:
    return convert(integer(value), INT64)
