"""The `vf` calls that make masks, and that fill registers or move their lanes."""

from .._dtypes import FP32, UINT16, UINT32, DataType, integer_type
from .._enums import DuplicatePos, IndexOrder, MaskPattern, MaskWidth, MergeMode, PackPart, SqueezeMode
from .._errors import InvalidArgument, InvalidType
from ..compiler.ir import Mask, Value, Vector, emit, produce
from ..compiler.scalars import Int, Number, i64
from ..compiler.values import retyped
from . import lanes
from .registers import alike, assigned, merged, previous, vf


def _type_for_scalar(dtype: DataType | None, *arguments: Number | Mask) -> DataType:
    old = assigned()
    typed = [one.dtype for one in (old if isinstance(old, Vector) else None, *arguments) if isinstance(one, Value)]
    if dtype is None and not typed:
        raise InvalidArgument("it needs the result's dtype")
    return dtype or typed[0]


@vf("create_mask")
def create_mask(pattern: MaskPattern | None = None, dtype: DataType | None = None) -> Mask:
    return lanes.pattern_mask(dtype or FP32, (pattern or MaskPattern.ALL).name)


@vf("update_mask")
def update_mask(scalar: Int, dtype: DataType | None = None) -> Mask:
    """The first `scalar` lanes. The caller's variable stays as it is."""
    return lanes.counted_mask(dtype or FP32, scalar)


@vf("get_mask_spr")
def get_mask_spr(width: MaskWidth = MaskWidth.B32, dtype: DataType | None = None) -> Mask:
    return produce(Mask(UINT32 if width is MaskWidth.B32 else UINT16), "aiv.get_mask_spr")


@vf("mask_gen_with_reg_tensor")
def mask_gen_with_reg_tensor(src: Vector, offset: Int | None = None, dtype: DataType | None = None) -> Mask:
    bits = retyped(src, lanes.unsigned(src.dtype))
    return produce(Mask(src.dtype), "aiv.movvp", bits, i64(0 if offset is None else offset))


@vf("full")
def full(
    src: Vector | Number,
    mask: Mask | None = None,
    dtype: DataType | None = None,
    mode: MergeMode | None = None,
    pos: DuplicatePos | None = None,
) -> Vector:
    if isinstance(src, Vector):
        if mask is None:
            raise InvalidArgument("it needs a mask to spread a register's lane")
        text = f'pto.vdup * {{{{position = "{(pos or DuplicatePos.LOWEST).name}"}}}}'
        return merged(lanes.lanewise(text, mask, *alike(dtype, src)), mask, mode)
    if mask is None:
        return lanes.broadcast(src, _type_for_scalar(dtype, src))
    own = _type_for_scalar(dtype, src, mask)
    return merged(produce(Vector(own), "pto.vdup", lanes.lane_scalar(src, own), retyped(mask, own)), mask, mode)


@vf("arange", order="index_order")
def arange(
    start: Number, *options: DataType | IndexOrder, dtype: DataType | None = None, index_order: IndexOrder | None = None
) -> Vector:
    """Descending, it ends at `start`. The documents give the two options in either order."""
    own = _type_for_scalar(next((one for one in options if isinstance(one, DataType)), dtype), start)
    order = "DESC" if IndexOrder.DECREASE_ORDER in (*options, index_order) else "ASC"
    return produce(Vector(own), f'pto.vci * {{{{order = "{order}"}}}}', lanes.lane_scalar(start, own))


@vf("bit_cast")
def bit_cast(src: Vector, dtype: DataType) -> Vector:
    return retyped(src, dtype)


@vf("move")
def move(
    src: Vector | Mask, mask: Mask | None = None, mode: MergeMode | None = None, dtype: DataType | None = None
) -> Vector | Mask:
    if isinstance(src, Mask):
        operands = [src] if mask is None else [src, src, retyped(mask, src.dtype)]
        return produce(Mask(src.dtype), "aiv.pmov" if mask is None else "pto.pand", *operands)
    (value,) = alike(dtype, src)
    return produce(Vector(value.dtype), "pto.vmov", value) if mask is None else merged(value, mask, MergeMode.MERGING)


def _add_interleaving(name: str, instruction: str) -> None:
    @vf(name)
    def interleaving(
        src0: Vector | Mask, src1: Vector | Mask, dtype: DataType | None = None
    ) -> tuple[Vector | Mask, ...]:
        if type(src0) is not type(src1):
            raise InvalidType("the operands must be both registers or both masks")
        own = dtype or src0.dtype
        text = f"pto.p{instruction}_{lanes.suffix(own).lower()}" if isinstance(src0, Mask) else f"pto.v{instruction}"
        results = (type(src0)(own), type(src0)(own))
        emit(text, retyped(src0, own), retyped(src1, own), results=results)
        return results


_add_interleaving("interleave", "intlv")
_add_interleaving("de_interleave", "dintlv")


def _half(part: PackPart | None) -> str:
    return "HIGHER" if part is PackPart.UPPER else "LOWER"


@vf("pack")
def pack(src: Vector | Mask, dtype: DataType | None = None, part: PackPart | None = None) -> Vector | Mask:
    if isinstance(src, Mask):
        return produce(Mask(dtype or src.dtype), f'pto.ppack *, "{_half(part)}"', src)
    if src.dtype.size == 1:
        raise InvalidType("lanes of 8 bits cannot be packed")
    narrow = Vector(integer_type(src.dtype.size // 2))
    produce(narrow, f'pto.vpack *, "{_half(part)}"', retyped(src, lanes.unsigned(src.dtype)))
    return retyped(narrow, dtype or narrow.dtype)


@vf("unpack")
def unpack(src: Vector | Mask, dtype: DataType | None = None, part: PackPart | None = None) -> Vector | Mask:
    if isinstance(src, Mask):
        return produce(Mask(dtype or src.dtype), f'pto.punpack *, "{_half(part)}"', src)
    if src.dtype.size == 8:
        raise InvalidType("lanes of 64 bits cannot be unpacked")
    signed = src.dtype.signed
    wide = Vector(integer_type(2 * src.dtype.size, signed))
    bits = retyped(src, integer_type(src.dtype.size, signed))
    produce(wide, "pto.vsunpack" if signed else "pto.vzunpack", bits, i64(int(part is PackPart.UPPER)))
    return retyped(wide, dtype or wide.dtype)


@vf("squeeze", mode="gather_mode")
def squeeze(src: Vector, mask: Mask, gather_mode: SqueezeMode | None = None, dtype: DataType | None = None) -> Vector:
    """Without a mode it records the size, as the vendor's compiler has it."""
    name = "aiv.vsqz_unrecorded" if gather_mode is SqueezeMode.NO_STORE_REG else "pto.vsqz"
    return lanes.lanewise(name, mask, *alike(dtype, src))


@vf("unsqueeze")
def unsqueeze(mask: Mask, dtype: DataType | None = None) -> Vector:
    """Lane i is the number of active lanes below i."""
    own = dtype or mask.dtype
    return lanes.lanewise("pto.vusqz", mask, previous(lanes.unsigned(own) if own.floating else own))
