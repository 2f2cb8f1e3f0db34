"""Attributes and subscripts of the values that a kernel has."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .._dtypes import BOOL, UINT8, UINT64, DataType
from .._enums import TensorLayout
from .._errors import InvalidOperation, InvalidShape, InvalidType, KeyNotFound, OutOfRange
from .._types import TileType
from .ir import GmPointer, Value, builder, compute, emit, inside
from .printer import quoted
from .scalars import Int, Number, Scalar, compare, convert, dtype_of, i64, integer, maximum, minimum, static
from .state import state
from .values import (
    Composite,
    Object,
    Record,
    Struct,
    Tensor,
    Tile,
    TileGroup,
    choose,
    describe,
    either,
    is_on_device,
    retyped,
    usable,
)


@dataclass(frozen=True)
class TilingField:
    offset: int
    dtype: DataType
    length: int | None
    """Of an array."""


@dataclass(frozen=True)
class Tiling(Composite):
    """A dataclass in GM."""

    pointer: GmPointer
    fields: dict[str, TilingField]

    def load(self, field: TilingField, index: Int) -> Scalar:
        pointer = retyped(self.pointer, field.dtype)
        at = i64(index + field.offset // field.dtype.size)
        return convert(compute(Scalar(stored_type(field.dtype)), "pto.load_scalar {0}[{1}]", pointer, at), field.dtype)


class TilingArray(tuple[Scalar, ...]):
    """A run-time index reads the memory."""

    load: Callable[[Int], Scalar]


@dataclass(frozen=True)
class Method:
    call: Callable[[], Object]


def stored_type(dtype: DataType) -> DataType:
    return UINT8 if dtype is BOOL else dtype


def _tiling_field(tiling: Tiling, field: TilingField) -> Object:
    """Nothing writes it, so it is read once, as the kernel starts."""
    with inside(builder().entry):
        if field.length is None:
            return tiling.load(field, 0)
        array = TilingArray(tiling.load(field, index) for index in range(field.length))
    array.load = lambda index: tiling.load(field, index)
    return array


def _position(names: Sequence[str], name: str, owner: Object) -> int:
    if name not in names:
        raise KeyNotFound(f"{describe(owner)} has no attribute {name!r}; it has {', '.join(names) or 'none'}")
    return names.index(name)


def _slot(group: TileGroup, step: int, advances: bool) -> Object:
    if len(group.tiles) == 1:
        return group.tiles[0]
    at = state().read(group.cursor)
    at = (at + step) % len(group.tiles) if step else at
    if advances:
        state().write(group.cursor, at)
    return choose(at, dict(enumerate(group.tiles)))


def _properties(value: Object) -> dict[str, Callable[[], Object]]:
    if isinstance(value, Tensor):
        return {"shape": lambda: value.shape, "dtype": lambda: value.dtype}
    if isinstance(value, TileGroup):
        return {
            "next": lambda: Method(lambda: _slot(value, 1, True)),
            "current": lambda: Method(lambda: _slot(value, 0, False)),
            "previous": lambda: Method(lambda: _slot(value, len(value.tiles) - 1, False)),
        }
    if isinstance(value, Tile):
        rows, columns, dtype, memory, layout, pad = value.format
        return {
            "shape": lambda: (rows, columns),
            "valid_shape": lambda: state().read(value.valid_shape),
            "dtype": lambda: dtype,
            "type": lambda: TileType((rows, columns), dtype, memory, layout=layout, pad=pad),
        }
    return {"dtype": lambda: value.dtype} if isinstance(value, Value) else {}


def attribute(value: Object, name: str) -> Object:
    if not isinstance(value, Value | Composite):
        return getattr(value, name)
    if isinstance(value, Record):
        return value.values[_position(value.names.split(), name, value)]
    if isinstance(value, Struct):
        at = _position(value.names.split(), name, value)
        return state().read(value.cell, lambda fields: fields[at])
    if isinstance(value, Tiling):
        _position(list(value.fields), name, value)
        return _tiling_field(value, value.fields[name])
    properties = _properties(value)
    _position(list(properties), name, value)
    return properties[name]()


def field_value(value: Object, model: Object = None) -> Object:
    """A field of a struct keeps the type that it starts with, which `model` has."""
    if isinstance(value, tuple) and (model is None or (isinstance(model, tuple) and len(model) == len(value))):
        return tuple(map(field_value, value, model or [None] * len(value)))
    if isinstance(model, tuple):
        raise InvalidShape(f"this field is an array of {len(model)}")
    if not isinstance(value, Number):
        raise InvalidType(f"a field of a struct holds a number or an array of them, not {describe(value)}")
    return convert(value, dtype_of(value if model is None else model))


def set_attribute(owner: Object, name: str, value: Object) -> None:
    if not isinstance(owner, Struct):
        raise InvalidOperation(f"{describe(owner)} cannot be changed; the fields of a pl.struct can")
    at = _position(owner.names.split(), name, owner)
    state().update(owner.cell, lambda fields: (*fields[:at], field_value(value, fields[at]), *fields[at + 1 :]))


def _checked_index(index: Object, length: int) -> Int:
    if not isinstance(index, Number):
        raise InvalidType(f"an index is an integer, not {describe(index)}")
    if isinstance(index, int):
        if not -length <= index < length:
            raise OutOfRange(f"the index {index} is outside the {length} elements")
        return index % length
    # The device would take whatever lies there. A vector function cannot trap.
    if builder().vector_function is None and not (static(index) is not None and 0 <= static(index) < length):

        def trap() -> None:
            emit(f"pto.print ins({quoted(f'the index %d is outside the {length} elements')}, {{0}} : i64)", i64(index))
            emit("pto.trap")

        state().branch(compare("ge", convert(i64(index), UINT64), length), trap, lambda: None)
    return integer(index) if static(index) is None else min(max(static(index), 0), length - 1)


def item(sequence: Object, index: Object) -> Object:
    """Of anything but a tile or a tensor."""
    items = sequence.tiles if isinstance(sequence, TileGroup) else sequence
    items = items.values if isinstance(items, Record) else items
    if isinstance(items, Value | Composite):
        raise InvalidType(f"{describe(items)} has no elements")
    if isinstance(index, slice) or not (isinstance(items, tuple) or is_on_device(index)):
        return items[index]
    if not isinstance(items, tuple):
        raise InvalidType(f"a run-time index needs a list or a tuple, not {describe(items)}")
    at = _checked_index(index, len(items))
    if isinstance(items, TilingArray) and static(at) is None:
        return items.load(at)
    options = {key: tuple(one) if isinstance(one, list) else one for key, one in enumerate(items)}
    return usable(choose(at, options), "the element")


def with_item(items: tuple[Object, ...], index: Object, value: Object) -> tuple[Object, ...]:
    at = _checked_index(index, len(items))
    return tuple(either(compare("eq", at, key), field_value(value, old), old) for key, old in enumerate(items))


def strides_of(container: Tile | Tensor) -> tuple[Int, ...]:
    if isinstance(container, Tensor):
        return tuple(state().read(container.strides))
    return (1, container.format.rows) if container.format.layout is TensorLayout.DN else (container.format.columns, 1)


def linear_offset(container: Tile | Tensor, index: Object) -> Int:
    indices = index if isinstance(index, tuple) else (index,)
    strides = strides_of(container)
    if not all(isinstance(one, Number) for one in indices):
        raise InvalidType("each index must be an integer; only a tile can be sliced, and then in both dimensions")
    if len(indices) != len(strides):
        raise InvalidShape(f"{describe(container)} has {len(strides)} dimensions, but this names {len(indices)}")
    return integer(sum(integer(at) * stride for at, stride in zip(indices, strides, strict=True)))


def shifted(tile: Tile, elements: Int) -> Tile:
    return dataclasses.replace(tile, address=integer(tile.address + integer(elements) * tile.dtype.size))


def view(tile: Tile, slices: Sequence[slice]) -> Tile:
    if len(slices) != 2 or any(one.step is not None for one in slices):
        raise InvalidShape("a view of a tile has two slices, without steps")
    starts = tuple(0 if one.start is None else integer(one.start) for one in slices)
    extents = []
    for one, start, whole, valid in zip(slices, starts, tile.format[:2], state().read(tile.valid_shape), strict=True):
        stop = whole if one.stop is None else integer(one.stop)
        if any(isinstance(bound, int) and not 0 <= bound <= whole for bound in (start, stop)):
            raise OutOfRange(f"a slice must lie within 0 and the tile's extent {whole}")
        extents.append(maximum(minimum(stop, valid) - start, 0))
    offset = linear_offset(tile, starts)
    cell = state().new_cell(tuple(extents))
    return dataclasses.replace(shifted(tile, offset // 2 if tile.dtype.width == 4 else offset), valid_shape=cell)
