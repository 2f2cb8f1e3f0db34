"""A kernel's parameters: what each takes from a launch, and what it is in the kernel."""

from __future__ import annotations

import abc
import dataclasses
import numbers
import re
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from aivsim import InputError
from aivsim._arrays import View, view_of

from .. import _types
from .._dtypes import BOOL, FP32, INT64, UINT8, DataType
from .._errors import InvalidShape, InvalidType, InvalidVal, OutOfRange
from ..compiler.access import Tiling, TilingField
from ..compiler.ir import GmPointer, builder
from ..compiler.scalars import Scalar
from ..compiler.values import Object
from ..ops.declarations import new_tensor

# The vendor checks a tensor's type only where torch had it from the start.
_CHECKED_TYPES = ("f16", "bf16", "f32", "i8", "i16", "i32", "i64", "ui8", "i1")
_FIELD_TYPES = {"int": (INT64, "q"), "float": (FP32, "f"), "bool": (BOOL, "?")}
_LONGEST_ARRAY = 2048


@dataclasses.dataclass
class Binding:
    """What the simulator is given for one argument, and the extents that are compiled into the kernel."""

    values: list[View | str]
    static_shape: tuple[int | None, ...] = ()


class Parameter(abc.ABC):
    def __init__(self, name: str) -> None:
        self.name = name

    @abc.abstractmethod
    def bind(self, argument: Any) -> Binding:
        pass

    @abc.abstractmethod
    def declare(self, static_shape: tuple[int | None, ...]) -> Object:
        """Adds the kernel's arguments, as bind() gives them."""

    def _view(self, argument: Any) -> View:
        try:
            return view_of(np.empty(0, np.uint8) if argument is None else argument)
        except InputError as error:
            raise InvalidType(f"{self.name} {error.cause}") from None

    def _pointer(self, dtype: DataType) -> GmPointer:
        return builder().entry.add_argument(GmPointer(dtype, self.name))


class PointerParameter(Parameter):
    def __init__(self, name: str, declared: _types.Ptr) -> None:
        super().__init__(name)
        self._dtype = declared.dtype

    def bind(self, argument: Any) -> Binding:
        return Binding([self._view(argument)])

    def declare(self, static_shape: tuple[int | None, ...]) -> Object:
        return self._pointer(self._dtype)


class TensorParameter(Parameter):
    def __init__(self, name: str, declared: _types.Tensor) -> None:
        super().__init__(name)
        self._declared = declared

    def bind(self, argument: Any) -> Binding:
        view, dtype, wanted = self._view(argument), self._declared.dtype, self._declared.shape
        shape = view.shape
        if argument is None:
            shape = tuple(extent if isinstance(extent, int) else 0 for extent in wanted if extent is not ...)
        elif view.type != dtype.pto and dtype.pto in _CHECKED_TYPES:
            raise InvalidType(
                f"{self.name} must have {dtype!r}, but has {str(view.owner.dtype).removeprefix('torch.')}"
            )
        if wanted[-1:] == (...,):
            wanted = wanted[:-1] + (_types.ShapePolicy.STATIC,) * (len(shape) - len(wanted) + 1)
        if len(shape) != len(wanted) or any(isinstance(a, int) and a != b for a, b in zip(wanted, shape, strict=True)):
            listed = ", ".join(getattr(extent, "name", str(extent)) for extent in wanted)
            raise InvalidShape(f"{self.name} must have the shape [{listed}], but has {list(shape)}")
        known = tuple(None if a is _types.ShapePolicy.DYNAMIC else b for a, b in zip(wanted, shape, strict=True))
        return Binding([view, *(str(b) for a, b in zip(known, shape, strict=True) if a is None)], known)

    def declare(self, static_shape: tuple[int | None, ...]) -> Object:
        pointer = self._pointer(self._declared.dtype)
        shape = tuple(
            builder().entry.add_argument(Scalar(INT64, f"{self.name}_shape{axis}")) if extent is None else extent
            for axis, extent in enumerate(static_shape)
        )
        return new_tensor(pointer, shape, None, self._declared.layout)


class ScalarParameter(Parameter):
    def __init__(self, name: str, dtype: DataType) -> None:
        super().__init__(name)
        self._dtype = dtype

    def bind(self, argument: Any) -> Binding:
        dtype = self._dtype
        is_suitable = isinstance(argument, numbers.Real if dtype.floating else numbers.Integral | np.bool_)
        if not is_suitable:
            raise InvalidType(f"{self.name} must be a number of {dtype!r}, not {type(argument).__name__}")
        if dtype.floating:
            return Binding([repr(float(argument))])
        lowest = -(1 << dtype.width - 1) if dtype.signed else 0
        if not lowest <= int(argument) < lowest + (2 if dtype is BOOL else 1 << dtype.width):
            raise OutOfRange(f"{self.name} is {argument}, which {dtype!r} cannot hold")
        return Binding([str(int(argument))])

    def declare(self, static_shape: tuple[int | None, ...]) -> Object:
        return builder().entry.add_argument(Scalar(self._dtype, self.name))


class TilingParameter(Parameter):
    """A dataclass, which the kernel reads from GM."""

    def __init__(self, name: str, declared: type) -> None:
        super().__init__(name)
        self._declared = declared
        self._fields: dict[str, TilingField] = {}
        self._format = "@"
        for field in dataclasses.fields(declared):
            written = field.type if isinstance(field.type, str) else getattr(field.type, "__name__", "")
            match = re.fullmatch(r"(int|float|bool)(?:\[ *(\d+) *\])?", written.strip("'\""))
            if match is None or not 1 <= int(match[2] or 1) <= _LONGEST_ARRAY:
                raise InvalidType(
                    f"{declared.__name__}.{field.name} must be int, float, bool, or an array such as int[4] of at most"
                    f" {_LONGEST_ARRAY}, not {field.type}"
                )
            dtype, code = _FIELD_TYPES[match[1]]
            offset = struct.calcsize(f"{self._format}0{code}")
            self._fields[field.name] = TilingField(offset, dtype, int(match[2]) if match[2] else None)
            self._format += f"{match[2] or ''}{code}"

    def bind(self, argument: Any) -> Binding:
        if not dataclasses.is_dataclass(argument) or type(argument).__name__ != self._declared.__name__:
            raise InvalidType(f"{self.name} must be a {self._declared.__name__}, not {type(argument).__name__}")
        values = []
        for name, field in self._fields.items():
            value = getattr(argument, name)
            if field.length is not None and (not hasattr(value, "__len__") or len(value) != field.length):
                raise InvalidVal(f"{self.name}.{name} must have {field.length} elements")
            values += [value] if field.length is None else list(value)
        try:
            packed = struct.pack(self._format, *values)
        except (struct.error, OverflowError, TypeError) as error:
            raise InvalidVal(f"a field of {self.name} does not fit its type: {error}") from None
        return Binding([view_of(np.frombuffer(packed, np.uint8))])

    def declare(self, static_shape: tuple[int | None, ...]) -> Object:
        return Tiling(self._pointer(UINT8), self._fields)


def parameter_for(name: str, annotation: Any, names: Mapping[str, Any]) -> Parameter | None:
    """None unless the annotation is one of the language's. `names` are for one that is a string."""
    while isinstance(annotation, str):
        try:
            annotation = eval(annotation, {}, names)
        except (NameError, AttributeError, SyntaxError, TypeError) as error:
            raise InvalidType(f"the annotation of {name} cannot be evaluated: {error}") from None
    if isinstance(annotation, _types.Tensor):
        return TensorParameter(name, annotation)
    if isinstance(annotation, _types.Ptr):
        return PointerParameter(name, annotation)
    if isinstance(annotation, DataType):
        return ScalarParameter(name, annotation)
    return (
        TilingParameter(name, annotation)
        if dataclasses.is_dataclass(annotation) and isinstance(annotation, type)
        else None
    )
