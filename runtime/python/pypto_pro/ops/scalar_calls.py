"""Calls that the scalar unit runs."""

import functools

from .._dtypes import BOOL, FP32, INT64, DataType
from .._errors import InvalidType
from ..compiler.access import stored_type
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import Value, builder, compute, emit, inside, produce
from ..compiler.scalars import Int, Number, Scalar, arithmetic, constant, convert, i64, static
from ..compiler.values import Object, Tensor, Tile, is_on_device
from .lanes import ub


def _add_extreme(name: str) -> None:
    def extreme(lhs: Number, rhs: Number, *more: Number) -> Number:
        values = (lhs, rhs, *more)
        if not is_on_device(values):
            return (min if name == "min" else max)(values, key=static)
        return functools.reduce(functools.partial(arithmetic, name), values)

    intrinsic(f"pl.{name}")(intrinsic(f"builtins.{name}")(extreme))


def _add_conversion(name: str, dtype: DataType) -> None:
    @intrinsic(f"builtins.{name}")
    def conversion(value: Scalar) -> Scalar:
        return convert(value, dtype)


def _add_query(name: str) -> None:
    @intrinsic(f"pl.{name}")
    def query() -> Scalar:
        with inside(builder().entry):
            return compute(Scalar(INT64), f"pto.{name}")


for _name in ("min", "max"):
    _add_extreme(_name)
for _name, _dtype in (("int", INT64), ("float", FP32), ("bool", BOOL)):
    _add_conversion(_name, _dtype)
for _name in ("get_block_idx", "get_block_num", "get_subblock_idx", "get_subblock_num"):
    _add_query(_name)


@intrinsic("builtins.abs")
def absolute(value: Scalar) -> Scalar:
    if value.dtype.floating or value.dtype.signed:
        return compute(Scalar(value.dtype), "math.absf" if value.dtype.floating else "math.absi", value)
    return value


@intrinsic("pl.const")
def const(value: int | float, dtype: DataType) -> Scalar:
    return constant(value, dtype)


@intrinsic("pl.astype")
def astype(x: Number, dtype: DataType) -> Scalar:
    return convert(x, dtype)


@intrinsic("pl.constexpr")
def constexpr(value: Object) -> Object:
    if isinstance(value, Scalar) and value.known is not None:
        return value.known
    if is_on_device(value):
        raise InvalidType("this is known only as the kernel runs")
    return value


def _pointer_to(container: Tile | Tensor) -> Value:
    constant(0, container.dtype)  # Refuses the types that no scalar can have.
    return container.pointer if isinstance(container, Tensor) else ub(container.address, container.dtype)


@intrinsic("pl.getval", "S")
def getval(container: Tile | Tensor, offset: Int) -> Scalar:
    stored = Scalar(stored_type(container.dtype))
    return convert(produce(stored, "pto.load_scalar {0}[{1}]", _pointer_to(container), i64(offset)), container.dtype)


@intrinsic("pl.setval", "S")
def setval(container: Tile | Tensor, offset: Int, value: Number) -> None:
    stored = convert(convert(value, container.dtype), stored_type(container.dtype))
    emit("pto.store_scalar {0}, {1}[{2}]", stored, _pointer_to(container), i64(offset))
