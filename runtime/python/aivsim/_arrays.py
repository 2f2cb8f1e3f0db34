"""The memory and the types of numpy arrays and torch tensors."""

import ctypes
import dataclasses
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._dtypes import DTYPES
from ._errors import InputError

Array = Any
"""A numpy array or a torch tensor."""

# By the name that numpy, ml_dtypes and torch share.
TYPES = {
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bool": "i1",
    "bfloat16": "bf16",
    "float8_e4m3fn": "f8E4M3FN",
    "float8_e5m2": "f8E5M2",
    "float8_e8m0fnu": "f8E8M0",
    "float4_e2m1fn_x2": "f4E2M1x2",
}
HOST_NAMES = {ours: theirs for theirs, ours in TYPES.items()}


@dataclass(frozen=True)
class Typed:
    """An array of unsigned integers that holds the bits of a type which its library lacks, such as `bf16` or `hif8`."""

    array: Array
    type: str


@dataclass(frozen=True)
class View:
    owner: Array
    address: int
    bytes: int
    type: str
    shape: tuple[int, ...]

    def request(self) -> dict[str, object]:
        return {"address": self.address, "bytes": self.bytes, "type": self.type, "shape": self.shape}


def is_torch(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or is_torch(value)


def view_of(array: Array) -> View:
    """A numpy array that cannot be written is copied. Raises InputError, whose cause lacks its subject."""
    if isinstance(array, Typed):
        view = view_of(array.array)
        if array.type not in DTYPES or DTYPES[array.type].bits != DTYPES[view.type].bits:
            raise InputError(f"has elements of {view.type}, which cannot hold the bits of {array.type!r}")
        return dataclasses.replace(view, type=array.type)
    if not is_array(array):
        raise InputError(f"must be a numpy array or a torch tensor, not {type(array).__name__}")
    name = str(array.dtype).removeprefix("torch.")
    if name not in TYPES:
        raise InputError(f"has the type {name}, which the device lacks")
    if not is_torch(array):
        if not array.flags.c_contiguous:
            raise InputError("is not contiguous; pass np.ascontiguousarray() of it")
        array = array if array.flags.writeable else array.copy()
        return View(array, array.ctypes.data, array.nbytes, TYPES[name], array.shape)
    if not array.is_cpu:
        raise InputError(f"is on the device {array.device}, whose memory the simulator cannot reach")
    if not array.is_contiguous():
        raise InputError("is not contiguous; pass .contiguous() of it")
    return View(array, array.data_ptr(), array.numel() * array.element_size(), TYPES[name], tuple(array.shape))


def copy_of(address: int, type_name: str, shape: Sequence[int], as_torch: bool) -> Array:
    """A type that the library lacks comes as unsigned integers with its bits, or packed into a row of bytes."""
    bits = DTYPES[type_name].bits
    size = (math.prod(shape) * bits + 7) // 8
    # numpy knows the types of ml_dtypes by name once a program has imported that.
    known = vars(sys.modules["torch"]) if as_torch else np.sctypeDict
    name = HOST_NAMES.get(type_name, "")
    if name not in known:
        name, shape = (f"uint{bits}", shape) if bits >= 8 else ("uint8", [size])
    array = sys.modules["torch"].empty(tuple(shape), dtype=known[name]) if as_torch else np.empty(shape, name)
    ctypes.memmove(view_of(array).address, address, size)
    return array
