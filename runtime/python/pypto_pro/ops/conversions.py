"""Operations on tiles that change the type: casts, with what is fused to them, and quantisation."""

from .._dtypes import FP16, FP32, INT32, DataType
from .._enums import QuantMode, RoundMode
from .._errors import InvalidArgument, InvalidType
from ..compiler.intrinsics import intrinsic
from ..compiler.values import Tile, retyped
from . import lanes
from .areas import each_vector, matching_areas, row_major, row_value
from .elementwise import apply, instruction
from .lanes import converted, lanewise, load, store

# The tile library's casts to integers saturate, except for these.
_WRAPPING_CASTS = {("f16", "ui8"), ("f16", "i8"), ("f32", "i16"), ("f16", "i16"), ("i64", "i32"), ("i32", "i16")}


@intrinsic("pl.cast", "V")
def cast(out: Tile, src: Tile, *, mode: RoundMode = RoundMode.CAST_ROUND) -> None:
    rounding = {"hif8": "A", "f8E4M3FN": "R", "f8E5M2": "R"}.get(out.dtype.pto, lanes.ROUNDINGS[mode.name])
    if out.dtype is src.dtype:
        rounds = out.dtype is FP32 and mode is not RoundMode.CAST_NONE
        return apply(lambda mask, x: lanewise(f'pto.vtrc *, "{rounding}"', mask, x) if rounds else x, out, src)
    result, source = matching_areas(out, src)
    wide = max(out.dtype, src.dtype, key=DataType.get_bit)
    # A byte with two 4-bit elements has a slot of its own.
    slot_bytes = 2 * wide.size if 4 in (out.dtype.width, src.dtype.width) else wide.size
    saturates = not out.dtype.floating and (src.dtype.pto, out.dtype.pto) not in _WRAPPING_CASTS
    with each_vector(result, wide) as (row, column, mask):
        at = source.at(row, column)
        value = load(at, wide) if src.dtype is wide else lanes.load_into_slots(at, src.dtype, slot_bytes)
        value = converted(value, out.dtype, mask, rnd=rounding, sat="SAT" if saturates else "NOSAT")
        return lanes.store_from_slots(
            result.at(row, column), value, mask, wide.size if out.dtype is wide else slot_bytes
        )


def _add_fused(name: str, first: str, has_relu: bool, has_cast: bool) -> None:
    """As on the device, `lhs` takes the results in between."""

    def fused(
        out: Tile, lhs: Tile, rhs: Tile, *, target_type: DataType | None = None, mode: RoundMode = RoundMode.CAST_ROUND
    ) -> None:
        if target_type not in (None, out.dtype):
            raise InvalidType(f"target_type is {target_type!r}, but out has {out.dtype!r}")
        apply(instruction(first), lhs, lhs, rhs)
        if has_relu:
            apply(instruction("vrelu"), lhs if has_cast else out, lhs)
        if has_cast:
            cast(out, lhs, mode=mode if out.dtype is not lhs.dtype else RoundMode.CAST_NONE)

    intrinsic(f"pl.{name}", "V")(fused)


for _name in ("add_relu", "sub_relu", "add_relu_cast", "sub_relu_cast", "mul_cast"):
    _add_fused(_name, "v" + _name[:3], "relu" in _name, "cast" in _name)


@intrinsic("pl.quant", "V")
def quant(out: Tile, src: Tile, scale: Tile, *, mode: QuantMode = QuantMode.SYM, offset: Tile | None = None) -> None:
    if mode is QuantMode.ASYM and offset is None:
        raise InvalidArgument("QuantMode.ASYM needs an offset")
    if src.dtype is not FP32 or out.dtype.size != 1:
        raise InvalidType("src must have pl.DT_FP32, and out a type of 8 bits")
    result, source = row_major(out), row_major(src)
    with each_vector(result, FP32) as (row, column, mask):
        value = lanewise("pto.vmul", mask, load(source.at(row, column), FP32), row_value(scale, row))
        value = lanewise('pto.vtrc *, "R"', mask, value)
        if mode is QuantMode.ASYM and offset is not None:
            value = lanewise("pto.vadd", mask, value, row_value(offset, row))
        value = converted(converted(value, FP16, mask, sat="SAT"), out.dtype, mask, sat="SAT")
        lanes.store_from_slots(result.at(row, column), value, mask, FP32.size)


@intrinsic("pl.dequant", "V")
def dequant(out: Tile, src: Tile, scale: Tile, offset: Tile) -> None:
    if out.dtype is not FP32 or src.dtype.floating or src.dtype.size > 2:
        raise InvalidType("src must have integers of 8 or 16 bits, and out pl.DT_FP32")
    result, source = row_major(out), row_major(src)
    with each_vector(result) as (row, column, mask):
        value = converted(retyped(lanes.load_widened(source.at(row, column), src.dtype, mask), INT32), FP32, mask)
        value = lanewise("pto.vsub", mask, value, row_value(offset, row))
        store(result.at(row, column), lanewise("pto.vmul", mask, value, row_value(scale, row)), mask)
