"""What a variable can hold, and how several such values become one when the kernel chooses among them as it runs.

Every value is immutable. What a kernel can change through any alias lies in a cell of the State, and the value holds
that cell's number.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from .._dtypes import BOOL, DataType
from .._enums import MemorySpace, TensorLayout, TilePad
from .._errors import InvalidType
from .ir import Align, AnyValue, GmPointer, Mask, Value, Vector, compute
from .scalars import Int, Scalar, compare, convert, dtype_of, i64, promoted, select, static

Object = Any
"""Anything that an expression can give: one of the classes here, a Value, a tuple, or any object of Python's."""

UNDEFINED: Object = object()


@dataclass(frozen=True)
class Conflict:
    """Stands for values that cannot be one. It is an error only if it is used."""

    cause: str


@dataclass(frozen=True)
class Hole:
    """In a pattern of values: one that differs from trip to trip."""

    kind: type[Value]
    dtype: DataType

    def new(self) -> Value:
        return self.kind(self.dtype)


@dataclass(frozen=True)
class Composite:
    """Its fields are merged one by one."""


@dataclass(frozen=True)
class OneOf(Composite):
    """The number of a cell or of a mutex."""

    candidates: frozenset[int]
    number: Int

    @staticmethod
    def just(number: int) -> OneOf:
        return OneOf(frozenset([number]), number)


NO_MUTEX = -1


class TileFormat(NamedTuple):
    rows: int
    columns: int
    dtype: DataType
    memory: MemorySpace
    layout: TensorLayout
    pad: TilePad


@dataclass(frozen=True)
class Tile(Composite):
    format: TileFormat
    address: Int
    valid_shape: OneOf
    mutexes: tuple[OneOf, ...]

    @property
    def dtype(self) -> DataType:
        return self.format.dtype


@dataclass(frozen=True)
class TileGroup(Composite):
    tiles: tuple[Tile, ...]
    cursor: OneOf


@dataclass(frozen=True)
class Tensor(Composite):
    pointer: GmPointer
    shape: tuple[Int, ...]
    strides: OneOf
    layout: TensorLayout

    @property
    def dtype(self) -> DataType:
        return self.pointer.dtype


@dataclass(frozen=True)
class Record(Composite):
    """Of `pl.make_tuple`; also what the cell of a Struct holds."""

    names: str
    """Separated by spaces."""
    values: tuple[Object, ...]


@dataclass(frozen=True)
class Struct(Composite):
    names: str
    cell: OneOf


@dataclass(frozen=True)
class Stream(Composite):
    """An unaligned register."""

    cell: OneOf


@dataclass(frozen=True)
class AddressRegister(Composite):
    bytes: Int


@dataclass(frozen=True)
class Range:
    start: Int
    stop: Int
    step: Int

    def __iter__(self) -> Iterator[int]:
        if is_on_device((self.start, self.stop, self.step)):
            raise InvalidType("only `for` and `in` can go through a range that is known only as the kernel runs")
        return iter(range(*map(static, (self.start, self.stop, self.step))))

    def holds(self, value: Int) -> Int:
        ascends = compare("gt", self.step, 0)
        low, high = select(ascends, self.start, self.stop + 1), select(ascends, self.stop, self.start + 1)
        within = select(compare("ge", value, low), compare("lt", value, high), False)
        return select(within, compare("eq", (value - self.start) % self.step, 0), False)


_NOUNS = {
    Tile: "a tile",
    TileGroup: "a tile group",
    Tensor: "a tensor",
    GmPointer: "a pointer",
    Struct: "a struct",
    Record: "a named tuple",
    Stream: "an unaligned register",
    AddressRegister: "an address register",
    Vector: "a register",
    Mask: "a mask",
    Scalar: "a run-time scalar",
    DataType: "a type such as pl.DT_FP32",
    tuple: "a list",
    bool: "a bool",
    int: "an integer",
    float: "a float",
    str: "a string",
    type(None): "None",
}


def noun_of(kind: type) -> str:
    return _NOUNS.get(kind, f"a {'pl.' if kind.__module__.startswith('pypto_pro') else ''}{kind.__name__}")


def describe(value: Object) -> str:
    if isinstance(value, Tile):
        return f"a {value.format.rows} x {value.format.columns} tile of {value.dtype}"
    if isinstance(value, Hole):
        return f"{noun_of(value.kind)} of {value.dtype}"
    if isinstance(value, Value | Tensor):
        return f"{noun_of(type(value))} of {value.dtype}"
    return repr(value) if isinstance(value, DataType | Enum | int | float | str) else noun_of(type(value))


def is_on_device(value: Object) -> bool:
    return any(map(is_on_device, value)) if isinstance(value, tuple) else isinstance(value, Value | Composite)


def _is_leaf(value: Object) -> bool:
    return isinstance(value, Value | Hole | int | float)


def _is_same_leaf(a: Object, b: Object) -> bool:
    return a is b or (type(a) is type(b) and repr(a) == repr(b) and not isinstance(a, Value | Hole))


def _parts(value: Object) -> Sequence[Object]:
    return list(vars(value).values()) if isinstance(value, Composite) else value if _is_sequence(value) else ()


def has_hole(pattern: Object) -> bool:
    return isinstance(pattern, Hole) or any(map(has_hole, _parts(pattern)))


def is_same(a: Object, b: Object) -> bool:
    if a is b or not _parts(a):
        return a is b or (type(a) is type(b) and (a == b) is True)
    return len(_parts(a)) == len(_parts(b)) and all(map(is_same, _parts(a), _parts(b)))


def hole_for(leaves: Sequence[Object]) -> Hole | Conflict:
    holes = [
        Hole(Scalar, dtype_of(leaf))
        if isinstance(leaf, int | float)
        else Hole(getattr(leaf, "kind", type(leaf)), leaf.dtype)
        for leaf in leaves
        if leaf is not UNDEFINED
    ]
    common = holes[0]
    for hole in holes[1:]:
        if hole.kind is common.kind is Scalar and hole != common:
            common = Hole(Scalar, promoted(common.dtype, hole.dtype))
        elif hole.kind is not common.kind or (hole != common and hole.kind is not Mask):
            return _conflict(common, hole)
    return common


def _conflict(a: Object, b: Object) -> Conflict:
    return Conflict(f"it may be {describe(a)} or {describe(b)}, depending on how the kernel runs")


def retyped(value: AnyValue, dtype: DataType) -> AnyValue:
    """The same bits or the same address; this costs nothing."""
    name = "pto.pbitcast" if isinstance(value, Mask) else "pto.vbitcast" if isinstance(value, Vector) else "pto.castptr"
    return value if value.dtype is dtype else compute(type(value)(dtype), name, value)


def filled(hole: Hole, leaf: Object) -> Value:
    """The leaf as a value of the hole's type. Any will do for one that is undefined."""
    if hole.kind is Scalar:
        return convert(0 if leaf is UNDEFINED else leaf, hole.dtype)
    if isinstance(leaf, Value):
        return retyped(leaf, hole.dtype)
    if hole.kind is Vector:
        return retyped(compute(Vector(i64(0).dtype), "pto.vbr", i64(0)), hole.dtype)
    if hole.kind is Mask:
        return compute(hole.new(), f'pto.pset_b{8 * min(hole.dtype.size, 4)} "PAT_ALLF"')
    return compute(hole.new(), "pto.init_align") if hole.kind is Align else compute(hole.new(), "pto.castptr", i64(0))


Combine = Callable[[Sequence[Object]], Object]


def zip_values(values: Sequence[Object], combine: Combine) -> Object:
    """One value with the structure of all, in which `combine` gives each leaf that is not the same in all."""
    defined = [value for value in values if value is not UNDEFINED]
    if not defined or all(value is values[0] for value in values):
        return values[0]
    model = defined[0]
    for value in defined:
        if isinstance(value, Conflict):
            return value
    if all(map(_is_leaf, defined)):
        is_constant = isinstance(model, int | float | Scalar) and static(model) is not None
        return model if is_constant and all(_is_same_leaf(value, model) for value in defined) else combine(values)
    other = next((value for value in defined if not _has_structure_of(model, value)), UNDEFINED)
    if other is not UNDEFINED:
        return _conflict(model, other)
    if _is_sequence(model):
        parts = [_zip_part(values, lambda value, at=at: value[at], combine) for at in range(len(model))]
        return next((part for part in parts if isinstance(part, Conflict)), tuple(parts))
    if isinstance(model, OneOf):
        number = _zip_part(values, lambda value: value.number, combine)
        return OneOf(frozenset().union(*(value.candidates for value in defined)), number)
    return _zip_fields(_with_as_many_mutexes(values), model, combine) if isinstance(model, Composite) else model


def _is_sequence(value: Object) -> bool:
    return isinstance(value, tuple) and not isinstance(value, TileFormat)


def _has_structure_of(model: Object, value: Object) -> bool:
    if _is_sequence(model):
        return _is_sequence(value) and len(value) == len(model)
    if isinstance(model, Tile) and isinstance(value, Tile):
        return model.format == value.format
    return value is model or (type(value) is type(model) and (isinstance(model, Composite) or (value == model) is True))


def _zip_part(values: Sequence[Object], part: Callable[..., Object], combine: Combine) -> Object:
    return zip_values([value if value is UNDEFINED else part(value) for value in values], combine)


def _zip_fields(values: Sequence[Object], model: Composite, combine: Combine) -> Object:
    names = [field.name for field in dataclasses.fields(model)]
    parts = [_zip_part(values, lambda value, name=name: getattr(value, name), combine) for name in names]
    return next((part for part in parts if isinstance(part, Conflict)), None) or type(model)(*parts)


def _with_as_many_mutexes(values: Sequence[Object]) -> Sequence[Object]:
    most = max((len(value.mutexes) for value in values if isinstance(value, Tile)), default=0)
    return [
        dataclasses.replace(value, mutexes=value.mutexes + (OneOf.just(NO_MUTEX),) * (most - len(value.mutexes)))
        if isinstance(value, Tile) and len(value.mutexes) < most
        else value
        for value in values
    ]


def usable(value: Object, subject: str) -> Object:
    if isinstance(value, Conflict):
        raise InvalidType(f"{subject} cannot be used: {value.cause}")
    return value


def select_leaf(condition: Int, on: Object, off: Object) -> Object:
    hole = hole_for([on, off])
    if isinstance(hole, Conflict):
        return hole
    if on is UNDEFINED or off is UNDEFINED:
        return off if on is UNDEFINED else on
    if hole.kind is Scalar:
        return select(condition, on, off)
    return compute(hole.new(), "arith.select", convert(condition, BOOL), filled(hole, on), filled(hole, off))


def either(condition: Int, on: Object, off: Object) -> Object:
    if static(condition) is not None:
        return on if static(condition) else off
    return zip_values([on, off], lambda leaves: select_leaf(condition, *leaves))


def choose(number: Int, options: dict[int, Object]) -> Object:
    """The option of that number, which must be one of them."""
    if static(number) is not None:
        return options[static(number)]
    keys = sorted(options)

    def combine(leaves: Sequence[Object]) -> Object:
        if all(type(leaf) is int for leaf in leaves):
            step = (leaves[1] - leaves[0]) // (keys[1] - keys[0])
            if all(leaf == leaves[0] + step * (key - keys[0]) for key, leaf in zip(keys, leaves, strict=True)):
                return number * step + (leaves[0] - step * keys[0])
        chosen = leaves[-1]
        for key, leaf in zip(keys[:-1], leaves, strict=False):
            chosen = either(compare("eq", number, key), leaf, chosen)
        return chosen

    return zip_values([options[key] for key in keys], combine)
