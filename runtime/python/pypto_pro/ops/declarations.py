"""Tiles, groups, tensors, pointers and structs. None of these is an instruction."""

import dataclasses
import math

from .._dtypes import DataType
from .._enums import MemorySpace, TensorLayout, TilePad
from .._errors import InvalidArgument, InvalidShape, InvalidTile, InvalidType, NotSupported, OutOfRange
from .._types import TileType
from ..compiler.access import field_value
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import BLOCK_BYTES, GmPointer, compute, emit
from ..compiler.scalars import Int, Number, i64, integer
from ..compiler.state import state
from ..compiler.statements import Section
from ..compiler.values import (
    Object,
    OneOf,
    Range,
    Record,
    Struct,
    Tensor,
    Tile,
    TileFormat,
    TileGroup,
    describe,
    retyped,
)

MUTEXES = 32


def integers(values: tuple[Object, ...], name: str, count: int | None = None) -> tuple[Int, ...]:
    if not all(isinstance(value, Number) for value in values):
        raise InvalidType(f"{name} must be a list of integers")
    if count is not None and len(values) != count:
        raise InvalidShape(f"{name} must have {count} elements, not {len(values)}")
    return tuple(map(integer, values))


def _format_of(tile_type: TileType) -> TileFormat:
    rows, columns = math.prod(tile_type.shape[:-1]), tile_type.shape[-1]
    layout = tile_type.layout or (TensorLayout.DN if columns == 1 and rows > 1 else TensorLayout.ND)
    return TileFormat(rows, columns, tile_type.dtype, tile_type.target_memory, layout, TilePad(tile_type.pad))


def _bytes_of(form: TileFormat) -> int:
    return (form.rows * form.columns * form.dtype.width + 7) // 8


def _new_tile(tile_type: TileType, address: Object, mutexes: tuple[int, ...] = (), size: int = 0) -> Tile:
    if not isinstance(address, int) or address < 0 or address % BLOCK_BYTES:
        raise InvalidTile(f"a tile's address is a constant multiple of {BLOCK_BYTES}, not {describe(address)}")
    form = _format_of(tile_type)
    if form.memory is MemorySpace.Vec:
        emit("aiv.declare_buffer", i64(address), i64(max(size, _bytes_of(form))))
    given = tuple(tile_type.valid_shape or ())[-2:]
    valid = tuple(whole if part == -1 else part for part, whole in zip(given, form[:2], strict=False))
    return Tile(form, address, state().new_cell(valid), tuple(map(OneOf.just, mutexes)))


@intrinsic("pl.make_tile")
def make_tile(tile_type: TileType, *, addr: Int, size: int | None = None) -> Tile:
    if size is not None and size <= 0:
        raise InvalidTile(f"size must be positive, not {size}")
    return _new_tile(tile_type, addr, size=size or 0)


def _mutexes_by_slot(mutex_ids: tuple[Object, ...]) -> list[tuple[int, ...]]:
    slots = [tuple(ids) if isinstance(ids, tuple | list) else (ids,) for ids in mutex_ids]
    for ids in slots:
        if not all(type(one) is int and 0 <= one < MUTEXES for one in ids):
            raise OutOfRange(f"a mutex id is a constant from 0 to {MUTEXES - 1}")
        if not ids or len(set(ids)) != len(ids) or len(ids) != len(slots[0]):
            raise InvalidTile("each tile must have as many mutex ids as the others, and none twice")
    return slots


@intrinsic("pl.make_tile_group")
def make_tile_group(
    *,
    type: TileType,
    addrs: int | tuple[int, ...],
    mutex_ids: tuple[Object, ...] | None = None,
    depth: int | None = None,
    fwd_ids: tuple[int, ...] | None = None,
    bwd_ids: tuple[int, ...] | None = None,
) -> TileGroup:
    slots = _mutexes_by_slot(mutex_ids or ()) or [()] * (depth or 0)
    if not slots or depth not in (None, len(slots)):
        raise InvalidTile("a group needs mutex_ids or a positive depth, and if it has both they must agree")
    if isinstance(addrs, int):
        addrs = tuple(addrs + slot * _bytes_of(_format_of(type)) for slot in range(len(slots)))
    if len(addrs) != len(slots):
        raise InvalidTile(f"the group has {len(slots)} tiles, but {len(addrs)} addresses")
    tiles = tuple(_new_tile(type, address, ids) for address, ids in zip(addrs, slots, strict=True))
    return TileGroup(tiles, state().new_cell(len(tiles) - 1))


@intrinsic("pl.set_validshape")
def set_validshape(tile: Tile | TileGroup, shape: tuple[Int, ...]) -> None:
    valid = integers(shape, "shape", 2)
    for one in tile.tiles if isinstance(tile, TileGroup) else [tile]:
        if any(
            isinstance(part, int) and not 0 <= part <= whole for part, whole in zip(shape, one.format[:2], strict=True)
        ):
            raise OutOfRange(f"this valid shape does not fit {describe(one)}")
        state().write(one.valid_shape, valid)


@intrinsic("pl.reinterpret")
def reinterpret(
    tile: Tile | TileGroup,
    *,
    dtype: DataType | None = None,
    shape: tuple[int, ...] | None = None,
    layout: TensorLayout | None = None,
) -> Tile | TileGroup:
    def changed(one: Tile) -> Tile:
        old = one.format
        same_layout = old.layout if shape is None else None
        form = _format_of(
            TileType(shape or old[:2], dtype or old.dtype, old.memory, None, layout or same_layout, pad=old.pad)
        )
        if _bytes_of(form) > _bytes_of(old):
            raise InvalidShape(f"this needs {_bytes_of(form)} bytes, but the tile has {_bytes_of(old)}")
        return dataclasses.replace(one, format=form, valid_shape=state().new_cell(tuple(form[:2])))

    return changed(tile) if isinstance(tile, Tile) else TileGroup(tuple(map(changed, tile.tiles)), tile.cursor)


@intrinsic("pl.make_ptr", tensor="ptr")
def make_ptr(ptr: GmPointer | Tensor, dtype: DataType | None = None) -> GmPointer:
    return retyped(ptr.pointer if isinstance(ptr, Tensor) else ptr, dtype or ptr.dtype)


def advanced(pointer: GmPointer, elements: Int) -> GmPointer:
    units = integer(elements // 2 if pointer.dtype.width == 4 else elements)
    return pointer if units == 0 else compute(GmPointer(pointer.dtype), "pto.addptr", pointer, i64(units))


@intrinsic("pl.addptr")
def addptr(ptr: GmPointer, offset: Int) -> GmPointer:
    if ptr.dtype.width < 8:
        raise NotSupported(f"a pointer to {ptr.dtype!r} cannot be advanced; make one to pl.DT_UINT8 of it")
    return advanced(ptr, offset)


def new_tensor(
    pointer: GmPointer, shape: tuple[Int, ...], strides: tuple[Int, ...] | None, layout: TensorLayout
) -> Tensor:
    dense = tuple(integer(math.prod(shape[axis + 1 :])) for axis in range(len(shape)))
    return Tensor(pointer, shape, state().new_cell(dense if strides is None else strides), layout)


@intrinsic("pl.make_tensor")
def make_tensor(
    ptr: GmPointer | Tensor,
    shape: tuple[Int, ...],
    stride: tuple[Int, ...] | None = None,
    dtype: DataType | None = None,
    layout: TensorLayout = TensorLayout.ND,
) -> Tensor:
    strides = None if stride is None else integers(stride, "stride", len(shape))
    return new_tensor(make_ptr(ptr, dtype), integers(shape, "shape"), strides, layout)


@intrinsic("pl.set_stride")
def set_stride(tensor: Tensor, stride: tuple[Int, ...]) -> None:
    state().write(tensor.strides, integers(stride, "stride", len(tensor.shape)))


@intrinsic("pl.struct")
def struct(type_name: str = "", /, **fields: Object) -> Struct:
    if not fields:
        raise InvalidArgument("a struct needs a field")
    return Struct(" ".join(fields), state().new_cell(tuple(map(field_value, fields.values()))))


@intrinsic("pl.struct_array")
def struct_array(size: int, type_name: str = "", /, **fields: Object) -> tuple[Struct, ...]:
    if size <= 0:
        raise InvalidArgument(f"size must be positive, not {size}")
    return tuple(struct(type_name, **fields) for _ in range(size))


@intrinsic("pl.make_tuple")
def make_tuple(**fields: Object) -> Record:
    if not fields:
        raise InvalidArgument("a named tuple needs a field")
    return Record(" ".join(fields), tuple(fields.values()))


@intrinsic("pl.range")
def loop_range(start: Int, stop: Int | None = None, step: Int = 1, /) -> Range:
    if step == 0:
        raise InvalidArgument("the step must not be 0")
    return Range(*integers((0, start, step) if stop is None else (start, stop, step), "the bounds"))


@intrinsic("pl.section_vector")
def section_vector() -> Section:
    return Section()
