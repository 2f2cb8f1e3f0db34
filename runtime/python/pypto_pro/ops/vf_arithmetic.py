"""The `vf` calls that compute."""

import math

from .._dtypes import FP16, FP32, UINT8, UINT16, DataType, integer_type
from .._enums import BinType, CastLayout, HistType, MergeMode, SaturateMode, VFRoundMode
from .._errors import InvalidArgument, InvalidType
from ..compiler.ir import Mask, Vector, emit, produce
from ..compiler.scalars import Number, i64
from ..compiler.values import Object, retyped
from . import lanes
from .lanes import lanewise
from .registers import alike, merged, previous, require_zeroing, vf

_PARTS = ("EVEN", "ODD", "P2", "P3")


def _add_unary(name: str, instruction: str, precise: str = "", factor: float | None = None) -> None:
    @vf(name)
    def unary(
        src: Vector, mask: Mask, mode: MergeMode | None = None, precision: Object = None, dtype: DataType | None = None
    ) -> Vector:
        require_zeroing(mode)
        result = lanewise(precise if precision and precise else instruction, mask, *alike(dtype, src))
        return result if factor is None else lanewise("pto.vmuls", mask, result, factor)


def _add_binary(name: str, instruction: str) -> None:
    @vf(name)
    def binary(
        src0: Vector,
        src1: Vector,
        mask: Mask,
        mode: MergeMode | None = None,
        dtype: DataType | None = None,
        precision: Object = None,
    ) -> Vector:
        if name not in ("add", "max", "min"):
            require_zeroing(mode)
        is_exact = name == "div" and bool(precision) and src0.dtype.floating
        chosen = ("aiv.vdiv_exact" if src0.dtype is FP32 else "aiv.vdiv_denormal") if is_exact else instruction
        return merged(lanewise(chosen, mask, *alike(dtype, src0, src1)), mask, mode)


def _add_with_scalar(name: str, instruction: str) -> None:
    @vf(name)
    def with_scalar(
        src: Vector, scalar: Number, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None
    ) -> Vector:
        require_zeroing(mode)
        return lanewise(instruction, mask, *alike(dtype, src), -scalar if name == "subs" else scalar)


def _add_accumulating(name: str, instruction: str) -> None:
    @vf(name)
    def accumulating(
        src0: Vector, src1: Vector, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None
    ) -> Vector:
        require_zeroing(mode)
        return lanewise(instruction, mask, previous(dtype or src0.dtype), *alike(dtype, src0, src1))


def _logic(name: str, mask: Mask, dtype: DataType | None, *operands: Vector | Mask) -> Vector | Mask:
    if len({type(one) for one in operands}) != 1:
        raise InvalidType("the operands must be all registers or all masks")
    result = type(operands[0])(dtype or operands[0].dtype)
    prefix = "p" if isinstance(result, Mask) else "v"
    return produce(result, f"pto.{prefix}{name}", *(retyped(one, result.dtype) for one in (*operands, mask)))


def _add_logic(name: str, instruction: str) -> None:
    @vf(name)
    def logic(
        src0: Vector | Mask,
        src1: Vector | Mask,
        mask: Mask,
        mode: MergeMode | None = None,
        dtype: DataType | None = None,
    ) -> Vector | Mask:
        if name != "select":
            require_zeroing(mode)
        return _logic(instruction, mask, dtype, src0, src1)


def _add_shift(name: str, instruction: str) -> None:
    @vf(name)
    def shifted(
        src: Vector, shift: Vector | Number, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None
    ) -> Vector:
        require_zeroing(mode)
        return lanewise(
            instruction if isinstance(shift, Vector) else instruction + "s", mask, *alike(dtype, src), shift
        )


def _add_comparison(relation: str) -> None:
    @vf(relation)
    def comparison(
        src0: Vector,
        src1: Vector | Number,
        mask: Mask,
        cmp_dtype: DataType | None = None,
        dtype: DataType | None = None,
    ) -> Mask:
        if isinstance(src1, Vector):
            return lanes.compared(relation, mask, *alike(cmp_dtype, src0, src1))
        return lanes.compared(relation, mask, alike(cmp_dtype, src0)[0], src1)


def _add_reduction(name: str, instruction: str) -> None:
    @vf(f"reduce_{name}")
    def reduction(
        src: Vector, mask: Mask, datablock: bool = False, mode: MergeMode | None = None, dtype: DataType | None = None
    ) -> Vector:
        require_zeroing(mode)
        widens = name == "sum" and not datablock and src.dtype.is_int() and src.dtype.size < 4
        result = Vector(integer_type(2 * src.dtype.size, src.dtype.signed) if widens else src.dtype)
        produce(result, f"pto.vc{'g' * datablock}{instruction}", src, retyped(mask, src.dtype))
        return retyped(result, dtype or result.dtype)


def _add_carrying(name: str) -> None:
    @vf(name)
    def carrying(
        src0: Vector,
        src1: Vector,
        carry: Mask,
        mask: Mask,
        mode: MergeMode | None = None,
        dtype: DataType | None = None,
    ) -> tuple[Mask, Vector]:
        require_zeroing(mode)
        operands = alike(dtype, src0, src1)
        own = operands[0].dtype
        result, carry_out = Vector(own), Mask(own)
        emit(f"pto.v{name}s", *operands, retyped(carry, own), retyped(mask, own), results=[result, carry_out])
        return carry_out, result


for _name in ("abs", "neg", "relu"):
    _add_unary(_name, f"pto.v{_name}")
for _name in ("exp", "sqrt", "ln"):
    _add_unary(_name, f"pto.v{_name}", f"aiv.v{_name}_denormal")
for _name, _factor in (("log", None), ("log2", 1 / math.log(2)), ("log10", 1 / math.log(10))):
    _add_unary(_name, "pto.vln", "aiv.vln_denormal", _factor)
_add_unary("pair_reduce_sum", "pto.vcpadd")
_add_unary("truncate", 'pto.vtrc *, "Z"')
for _name in ("add", "sub", "mul", "div", "max", "min", "prelu"):
    _add_binary(_name, f"pto.v{_name}")
_add_binary("abs_sub", "aiv.vabsdif")
for _name, _own in {
    "adds": "adds",
    "subs": "adds",
    "muls": "muls",
    "maxs": "maxs",
    "mins": "mins",
    "leaky_relu": "lrelu",
}.items():
    _add_with_scalar(_name, f"pto.v{_own}")
_add_accumulating("mul_add_dst", "pto.vmula")
_add_accumulating("mul_dst_add", "pto.vmadd")
for _name, _own in {"and_": "and", "or_": "or", "xor": "xor", "select": "sel"}.items():
    _add_logic(_name, _own)
_add_shift("shift_left", "pto.vshl")
_add_shift("shift_right", "pto.vshr")
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _add_comparison(_name)
for _name, _own in {"sum": "add", "max": "max", "min": "min"}.items():
    _add_reduction(_name, _own)
_add_carrying("addc")
_add_carrying("subc")


@vf("not_")
def not_(src: Vector | Mask, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None) -> Vector | Mask:
    require_zeroing(mode)
    return _logic("not", mask, dtype, src)


@vf("axpy")
def axpy(
    src: Vector, scalar: Number, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None
) -> Vector:
    require_zeroing(mode)
    return lanewise("pto.vaxpy", mask, *alike(dtype, src), previous(dtype or src.dtype), scalar)


@vf("mull")
def mull(
    src0: Vector, src1: Vector, mask: Mask, mode: MergeMode | None = None, dtype: DataType | None = None
) -> tuple[Vector, ...]:
    require_zeroing(mode)
    operands = alike(dtype, src0, src1)
    halves = tuple(Vector(one.dtype) for one in operands)
    emit("pto.vmull", *operands, retyped(mask, operands[0].dtype), results=halves)
    return halves


@vf("exp_sub")
def exp_sub(
    src0: Vector, src1: Vector, mask: Mask, layout: CastLayout | None = None, dtype: DataType | None = None
) -> Vector:
    text = f'pto.vexpdif *, "{_PARTS[(layout or CastLayout.ZERO).value]}"'
    return produce(Vector(FP32), text, *alike(None, src0, src1), retyped(mask, src0.dtype))


@vf("muls_cast")
def muls_cast(
    src: Vector, scalar: Number, mask: Mask, dtype: DataType = FP16, layout: CastLayout | None = None
) -> Vector:
    text = f'pto.vmulscvt *, "A", "{_PARTS[(layout or CastLayout.ZERO).value]}"'
    return produce(Vector(dtype), text, src, lanes.lane_scalar(scalar, src.dtype), retyped(mask, src.dtype))


@vf("astype")
def astype(
    src: Vector,
    mask: Mask,
    dtype: DataType | None = None,
    layout: CastLayout | None = None,
    round_mode: VFRoundMode | None = None,
    saturate: SaturateMode | None = None,
    mode: MergeMode | None = None,
) -> Vector:
    require_zeroing(mode)
    if dtype is None:
        raise InvalidArgument("it needs the result's dtype")
    return lanes.converted(
        src,
        dtype,
        mask,
        rnd=None if round_mode is None else lanes.ROUNDINGS[round_mode.name],
        sat="SAT" if saturate is SaturateMode.ON else "NOSAT",
        part=None if layout is None or src.dtype.width == dtype.width else _PARTS[layout.value],
    )


@vf("histograms")
def histograms(
    src: Vector,
    mask: Mask,
    bin_type: BinType | None = None,
    hist_type: HistType | None = None,
    dtype: DataType | None = None,
) -> Vector:
    name = "pto.dhistv2" if hist_type is HistType.FREQUENCY else "pto.chistv2"
    half = i64((bin_type or BinType.BIN0).value)
    return produce(Vector(UINT16), name, previous(UINT16), retyped(src, UINT8), retyped(mask, UINT8), half)
