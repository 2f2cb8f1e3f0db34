"""`import pypto_pro.language as pl`. docs/pypto.md lists its calls, which only a kernel can make."""

from collections.abc import Callable
from enum import EnumMeta
from types import SimpleNamespace
from typing import Any

from .. import _enums
from .._dtypes import CONSTANTS, DataType
from .._enums import Direction, TensorLayout
from .._types import Ptr, Scalar, ShapePolicy, Tensor, Tile, TileType
from ..compiler.intrinsics import NAMESPACES, SYSTEM, VF
from ..compiler.source import DeviceFunction
from ..ops.other_units import SIMT
from ..runtime.jit import jit

__all__ = ["DataType", "Ptr", "Scalar", "Tensor", "Tile", "TileType", "inline", "jit", "vector_function"]

DYNAMIC = ShapePolicy.DYNAMIC
STATIC = ShapePolicy.STATIC
Vf = vf = VF
system = mutex = SYSTEM
kernel = jit


def _decorator(function: Callable[..., Any] | None, is_vector: bool) -> Any:
    if function is None:
        return lambda later: DeviceFunction(later, is_vector)
    return DeviceFunction(function, is_vector)


def vector_function(function: Callable[..., Any] | None = None, *, mode: str = "simd", **_hints: object) -> Any:
    return _decorator(function, True) if mode == "simd" else SIMT.function()


def inline(function: Callable[..., Any] | None = None, **_hints: object) -> Any:
    return _decorator(function, False)


function = inline
simt = SIMT
pipeline = SimpleNamespace(stage=inline, PipelineConfig=SimpleNamespace)


def __getattr__(name: str) -> Any:
    if name not in _NAMES:
        raise AttributeError(f"there is no pl.{name}")
    return _NAMES[name]


def __dir__() -> list[str]:
    return [*globals(), *_NAMES]


_NAMES: dict[str, object] = {
    **{name: value for name, value in vars(_enums).items() if isinstance(value, EnumMeta)},
    **TensorLayout.__members__,
    **Direction.__members__,
    **CONSTANTS,
    **NAMESPACES["pl"],
}
