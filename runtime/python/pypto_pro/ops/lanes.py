"""Vector instructions, as both the `vf` calls and the operations on tiles issue them."""

import math

from .._dtypes import BF16, FP16, FP32, INT32, INT64, UINT32, DataType, integer_type
from .._errors import InvalidType
from ..compiler.ir import VECTOR_BYTES, Mask, UbPointer, Vector, compute, emit, produce
from ..compiler.scalars import Int, Number, Scalar, convert, dtype_of, i64, maximum
from ..compiler.values import retyped

ROUNDINGS = {
    "CAST_NONE": "R",
    "CAST_RINT": "R",
    "CAST_ROUND": "A",
    "CAST_FLOOR": "F",
    "CAST_CEIL": "C",
    "CAST_TRUNC": "Z",
    "CAST_ODD": "O",
    "CAST_HYBRID": "H",
}


def lanes_of(dtype: DataType) -> int:
    return VECTOR_BYTES // dtype.size


def unsigned(dtype: DataType) -> DataType:
    return integer_type(dtype.size)


def suffix(dtype: DataType) -> str:
    """Of the instructions that have one for each width of lane. A 64-bit lane is two of 32 bits to them."""
    return f"B{8 * min(dtype.size, 4)}"


def extreme(dtype: DataType, greatest: bool) -> float:
    if dtype.floating:
        return math.inf if greatest else -math.inf
    half = 1 << dtype.width - 1
    return (half - 1 if greatest else -half) if dtype.signed else (2 * half - 1 if greatest else 0)


def ub(address: Int, dtype: DataType) -> UbPointer:
    return compute(UbPointer(dtype), "pto.castptr", i64(address))


def lane_scalar(value: Number, dtype: DataType) -> Scalar:
    """An integer is taken as the bits of an 8-bit float."""
    if dtype in (FP16, BF16, FP32):
        return convert(value, dtype)
    if dtype.floating and dtype_of(value).floating:
        raise InvalidType(f"a scalar for {dtype!r} is an integer with its bits")
    return convert(value, INT64 if dtype.size == 8 else INT32)


def pattern_mask(dtype: DataType, pattern: str = "ALL") -> Mask:
    mask = produce(Mask(dtype), f'pto.pset_{suffix(dtype).lower()} "PAT_{pattern}"')
    is_counted = pattern not in ("ALL", "ALLF", "H", "Q")
    return produce(Mask(dtype), 'pto.punpack *, "LOWER"', mask) if dtype.size == 8 and is_counted else mask


def counted_mask(dtype: DataType, count: Int) -> Mask:
    """`count` is unsigned."""
    mask = Mask(dtype)
    lanes = convert(count * 2 if dtype.size == 8 else count, INT32)
    emit(f"pto.plt_{suffix(dtype).lower()}", lanes, results=[mask, Scalar(INT32)])
    return mask


def clamped_mask(dtype: DataType, count: Int) -> Mask:
    return counted_mask(dtype, maximum(count, 0))


def broadcast(value: Number, dtype: DataType) -> Vector:
    return produce(Vector(dtype), "pto.vbr", lane_scalar(value, dtype))


def indices(first: Int, dtype: DataType) -> Vector:
    return produce(Vector(dtype), "pto.vci", lane_scalar(first, dtype))


def lanewise(name: str, mask: Mask, first: Vector, *more: Vector | Number) -> Vector:
    operands = [one if isinstance(one, Vector) else lane_scalar(one, first.dtype) for one in more]
    return produce(Vector(first.dtype), name, first, *operands, retyped(mask, first.dtype))


def compared(relation: str, mask: Mask, left: Vector, right: Vector | Number) -> Mask:
    name, other = ("vcmp", right) if isinstance(right, Vector) else ("vcmps", lane_scalar(right, left.dtype))
    return produce(Mask(left.dtype), f'pto.{name} *, "{relation}"', left, other, retyped(mask, left.dtype))


def selected(mask: Mask, on: Vector, off: Vector) -> Vector:
    return lanewise("pto.vsel", mask, on, off)


def converted(source: Vector, dtype: DataType, mask: Mask, **attributes: str | None) -> Vector:
    """Without a `part`, each element stays at the start of a slot as wide as the wider type."""
    listed = ", ".join(f'{name} = "{value}"' for name, value in attributes.items() if value)
    text = f"pto.vcvt * {{{{{listed}}}}}" if listed else "pto.vcvt"
    return produce(Vector(dtype), text, source, retyped(mask, source.dtype))


def load(address: Int, dtype: DataType, dist: str = "NORM") -> Vector:
    return produce(Vector(dtype), f'pto.vlds {{0}}[{{1}}] {{{{dist = "{dist}"}}}}', ub(address, dtype), i64(0))


def load_repeated(address: Int, dtype: DataType) -> Vector:
    return load(address, dtype, "BRC")


def store(address: Int, value: Vector, mask: Mask, dist: str = "NORM") -> None:
    emit(f'pto.vsts {{0}}, {{1}}[{{2}}], {{3}} {{{{dist = "{dist}"}}}}', value, ub(address, value.dtype), i64(0), mask)


def store_first(address: Int, value: Vector) -> None:
    store(address, value, pattern_mask(value.dtype), "1PT")


def load_into_slots(address: Int, dtype: DataType, slot_bytes: int) -> Vector:
    """Consecutive elements, each at the start of its slot."""
    ratio = slot_bytes // dtype.size
    return load(address, dtype, {1: "NORM", 2: f"UNPK_{suffix(dtype)}", 4: "UNPK4"}[ratio])


def store_from_slots(address: Int, value: Vector, mask: Mask, slot_bytes: int) -> None:
    ratio = slot_bytes // value.dtype.size
    store(address, value, mask, {1: "NORM", 2: f"PK_B{8 * slot_bytes}", 4: "PK4_B32"}[ratio])


def load_widened(address: Int, dtype: DataType, mask: Mask) -> Vector:
    """As 32-bit lanes of the same kind."""
    value = load_into_slots(address, dtype, 4)
    wide = FP32 if dtype.floating else INT32 if dtype.signed else UINT32
    return value if dtype is wide else converted(value, wide, mask)
