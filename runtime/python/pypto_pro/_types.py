"""The annotations of a kernel's parameters, and the types of tiles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ._dtypes import DataType
from ._enums import Direction, MemorySpace, TensorLayout, TilePad
from ._errors import InvalidShape, InvalidType, InvalidVal

ShapePolicy = Enum("ShapePolicy", "DYNAMIC STATIC")


def _is_extent(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


def _require_dtype(dtype: object, owner: str) -> None:
    if not isinstance(dtype, DataType):
        raise InvalidType(f"{owner} needs a type such as pl.DT_FP32, not {dtype!r}")


class _Subscripted:
    def __class_getitem__(cls, items: Any) -> Any:
        return cls(*(items if isinstance(items, tuple) else (items,)))


class Tensor(_Subscripted):
    """`pl.Tensor[[64, pl.DYNAMIC], pl.DT_FP32]`."""

    def __init__(self, shape: Sequence[object], dtype: DataType, *more: TensorLayout | Direction) -> None:
        _require_dtype(dtype, "pl.Tensor")
        self.shape = tuple(shape)
        self.dtype = dtype
        self.layout = next((one for one in more if isinstance(one, TensorLayout)), TensorLayout.ND)
        for extent in self.shape[: -1 if self.shape[-1:] == (...,) else None]:
            if not _is_extent(extent) and not isinstance(extent, ShapePolicy):
                raise InvalidShape(
                    f"an extent is a positive number, pl.DYNAMIC, pl.STATIC or a last ..., not {extent!r}"
                )


class Ptr(_Subscripted):
    """`pl.Ptr[pl.DT_FP32]`."""

    def __init__(self, dtype: DataType, *_direction: Direction) -> None:
        _require_dtype(dtype, "pl.Ptr")
        self.dtype = dtype


class Scalar:
    """`pl.Scalar[pl.DT_INT32]` is that type."""

    def __class_getitem__(cls, dtype: DataType) -> DataType:
        return dtype


class Tile(_Subscripted):
    """Only documents a variable."""

    def __init__(self, *_described: object) -> None:
        pass


@dataclass(frozen=True)
class TileType:
    shape: Sequence[int]
    dtype: DataType
    target_memory: MemorySpace = MemorySpace.Vec
    valid_shape: Sequence[int] | None = None
    layout: TensorLayout | None = None
    fractal: int | None = None
    pad: TilePad | int | None = None
    compact: object = None

    def __post_init__(self) -> None:
        _require_dtype(self.dtype, "pl.TileType")
        if not isinstance(self.target_memory, MemorySpace):
            raise InvalidType(f"target_memory must be a pl.MemorySpace, not {self.target_memory!r}")
        if self.pad not in (None, *TilePad, *range(len(TilePad))):
            raise InvalidVal(f"pad must be a pl.TilePad, not {self.pad!r}")
        shape, valid = tuple(self.shape), tuple(self.valid_shape or [-1] * len(self.shape))
        if not all(map(_is_extent, shape)) or (len(shape) != 2 and self.target_memory is MemorySpace.Vec):
            raise InvalidShape("a tile's shape is two positive numbers that are known at compile time")
        if len(valid) != len(shape) or not all(
            part == -1 or (_is_extent(part) and part <= whole) for part, whole in zip(valid, shape, strict=True)
        ):
            raise InvalidShape(f"each extent of valid_shape is -1, or a constant up to that of the shape {list(shape)}")
        object.__setattr__(self, "shape", shape)
        object.__setattr__(self, "valid_shape", valid)
        object.__setattr__(self, "pad", TilePad(self.pad or 0))
