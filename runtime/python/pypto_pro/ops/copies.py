"""Copies between tensors and tiles."""

from .._dtypes import DataType
from .._enums import AtomicType, TensorLayout, TilePad
from .._errors import InvalidShape, InvalidType, NotSupported, refuse_cube
from ..compiler.access import linear_offset, strides_of
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import GmPointer, emit
from ..compiler.scalars import Int, Number, ceil_div, convert, i64, integer, minimum, static
from ..compiler.values import Object, Tensor, Tile
from .areas import Area, area_of, each_vector, is_by_columns, repeated
from .declarations import advanced, integers
from .lanes import broadcast, extreme, store, ub
from .system import barrier

_ATOMIC_TYPES = {"f32": "f32", "f16": "f16", "bf16": "bf16", "i32": "s32", "i16": "s16", "i8": "s8"}
_FILL_BYTES = 16384

Offsets = tuple[Int, ...]


def pad_value(pad: TilePad, dtype: DataType) -> float:
    return 0 if pad is TilePad.zero else extreme(dtype, pad is TilePad.max)


def _axes(tensor: Tensor, order: tuple[int, ...] | None) -> tuple[int | None, int]:
    """Of the tensor, for the tile's rows and columns."""
    rank = len(tensor.shape)
    if order is None:
        return rank - 2 if rank > 1 else None, rank - 1
    if len(set(order)) != len(order) or not 1 <= len(order) <= 2 or not all(axis in range(rank) for axis in order):
        raise InvalidShape(f"order must be two of the tensor's {rank} axes")
    return order[0] if len(order) == 2 else None, order[-1]


def _in_elements(tile: Tile, tensor: Tensor, offsets: Offsets, order: tuple[int, ...] | None) -> Offsets:
    sizes = dict(zip(_axes(tensor, order), tile.format[:2], strict=True))
    return tuple(at * sizes.get(axis, 1) for axis, at in enumerate(integers(offsets, "the offsets")))


def _bursts(tile: Tile, tensor: Tensor, offsets: Offsets, order: tuple[int, ...] | None) -> tuple[Area, GmPointer, Int]:
    """The tile's rows, where the first lies in GM, and the bytes from one to the next there."""
    if tensor.layout not in (TensorLayout.ND, TensorLayout.DN):
        raise refuse_cube(f"the layout {tensor.layout.name}")
    if tensor.dtype.size != tile.dtype.size:
        raise InvalidType(f"the tensor has {tensor.dtype!r}, but the tile has {tile.dtype!r}")
    area, strides = area_of(tile), strides_of(tensor)
    outer, inner = _axes(tensor, order)[:: -1 if is_by_columns(tile) else 1]
    is_one_row = area.width == tile.format.rows * tile.format.columns
    if not is_one_row and (inner is None or static(strides[inner]) not in (1, None)):
        raise NotSupported("the axis along which the tile is contiguous must be contiguous in the tensor too")
    stride = area.columns if outer is None or is_one_row else strides[outer]
    return area, advanced(tensor.pointer, linear_offset(tensor, offsets)), area.bytes_of(stride)


def _row_bytes(area: Area) -> Int:
    return ceil_div(area.columns, 2) if area.dtype.width == 4 else area.bytes_of(area.columns)


@intrinsic("pl.load", "MTE2")
def load(
    dst_tile: Tile, src_tensor: Tensor, offsets: Offsets | None = None, *, order: tuple[int, ...] | None = None
) -> None:
    area, source, stride = _bursts(dst_tile, src_tensor, offsets or (0,) * len(src_tensor.shape), order)
    pad = dst_tile.format.pad
    padding = (
        []
        if pad is TilePad.null or area.dtype.size == 1 and area.dtype.floating
        else [convert(pad_value(pad, area.dtype), area.dtype)]
    )
    sizes = map(i64, (0, _row_bytes(area), area.rows, stride, area.bytes_of(area.width)))
    text = "pto.mte_gm_ub {0}, {1}, {2}, {3} nburst({4}, {5}, {6})" + " pad({7})" * len(padding)
    emit(text, source, ub(area.address, area.dtype), *sizes, *padding)


@intrinsic("pl.load_tile", "MTE2")
def load_tile(
    dst_tile: Tile, src_tensor: Tensor, tile_offsets: Offsets, *, order: tuple[int, ...] | None = None
) -> None:
    load(dst_tile, src_tensor, _in_elements(dst_tile, src_tensor, tile_offsets, order), order=order)


def _copy_out(area: Area, destination: GmPointer, stride: Int) -> None:
    sizes = map(i64, (_row_bytes(area), area.rows, area.bytes_of(area.width), stride))
    emit("pto.mte_ub_gm {0}, {1}, {2} nburst({3}, {4}, {5})", ub(area.address, area.dtype), destination, *sizes)


@intrinsic("pl.store", "MTE3")
def store_at(
    dst_tensor: Tensor,
    src_tile: Tile,
    offsets: Offsets,
    *,
    order: tuple[int, ...] | None = None,
    atomic: AtomicType = AtomicType.AtomicNone,
    relu_pre_mode: Object = None,
    scale: Object = None,
    phase: Object = None,
) -> None:
    if any(option is not None for option in (relu_pre_mode, scale, phase)):
        raise refuse_cube("each of relu_pre_mode, scale and phase")
    bursts = _bursts(src_tile, dst_tensor, offsets, order)
    if atomic is AtomicType.AtomicNone:
        return _copy_out(*bursts)
    if dst_tensor.dtype.pto not in _ATOMIC_TYPES:
        raise InvalidType(f"there is no atomic addition of {dst_tensor.dtype!r}")
    emit(f"pto.set_atomic_{_ATOMIC_TYPES[dst_tensor.dtype.pto]}")
    emit("pto.set_atomic_add")
    _copy_out(*bursts)
    return emit("pto.set_atomic_none")


@intrinsic("pl.store_tile", "MTE3")
def store_tile(
    dst_tensor: Tensor,
    src_tile: Tile,
    tile_offsets: Offsets,
    *,
    order: tuple[int, ...] | None = None,
    **options: Object,
) -> None:
    store_at(dst_tensor, src_tile, _in_elements(src_tile, dst_tensor, tile_offsets, order), order=order, **options)


@intrinsic("pl.init_output", "ALL")
def init_output(tensor: Tensor, *, offset: Int = 0, size: Int, value: Number = 0) -> None:
    """Goes through the start of UB, between barriers."""
    most = _FILL_BYTES // tensor.dtype.size
    filled = Area(0, tensor.dtype, most, 1, minimum(size, most))
    barrier()
    with each_vector(filled) as (row, column, mask):
        store(filled.at(row, column), broadcast(value, tensor.dtype), mask)
    barrier()
    with repeated(ceil_div(size, most)) as trip:
        part = Area(0, tensor.dtype, most, 1, minimum(size - trip * most, most))
        _copy_out(part, advanced(tensor.pointer, integer(offset + trip * most)), 0)
    barrier()
