"""A table's types as numpy's, and the device's bytes of an array."""

import importlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .case import Shape, Tensor
from .errors import InputError

Array = NDArray[Any]

MOST_GIB = 32

# The types that numpy lacks, by the package that has them and their name there.
BORROWED = {
    "bfloat16": ("ml_dtypes", "bfloat16"),
    "int4": ("ml_dtypes", "int4"),
    "float8_e5m2": ("ml_dtypes", "float8_e5m2"),
    "float8_e4m3fn": ("ml_dtypes", "float8_e4m3fn"),
    "float8_e8m0": ("ml_dtypes", "float8_e8m0fnu"),
    "float4_e2m1": ("ml_dtypes", "float4_e2m1fn"),
    "float4_e1m2": ("en_dtypes", "float4_e1m2"),
    "hifloat8": ("en_dtypes", "hifloat8"),
}
# As golden scripts take them: a pair of halves in a last axis, and eight bits to a byte.
STORED_AS = {"complex32": "float16", "uint1": "uint8"}


def numpy_type(name: str) -> "np.dtype[Any]":
    if name not in BORROWED:
        return np.dtype(STORED_AS.get(name, name))
    package, own_name = BORROWED[name]
    try:
        scalar: type = getattr(importlib.import_module(package), own_name)
        return np.dtype(scalar)
    except (ImportError, AttributeError) as error:
        raise InputError(f"the type {name} needs the Python package {package}: {error}") from error


def numpy_shape(name: str, shape: Shape) -> Shape:
    if name == "uint1" and shape:
        return shape[:-1] + ((shape[-1] + 7) // 8,)
    return shape + (2,) if name == "complex32" else shape


def check_size(tensor: Tensor) -> None:
    # numpy refuses huge extents beside a 0 too.
    count = math.prod(filter(None, numpy_shape(tensor.type, tensor.shape)))
    if count * numpy_type(tensor.type).itemsize > MOST_GIB << 30:
        raise InputError(f"{tensor.name} is larger than the limit of {MOST_GIB} GiB")


def is_integer(name: str) -> bool:
    return "int" in name or name == "bool"


def has_four_bits(name: str) -> bool:
    return name == "int4" or name.startswith("float4")


def to_bytes(array: Array, name: str) -> bytes:
    if not has_four_bits(name):
        return array.tobytes()
    halves = np.frombuffer(array.tobytes() + bytes(array.size % 2), np.uint8) & 0xF
    return bytes(halves[::2] | halves[1::2] << 4)


def from_bytes(data: bytes, name: str, shape: Shape) -> Array:
    if has_four_bits(name):
        pairs = np.frombuffer(data, np.uint8)
        data = np.stack([pairs & 0xF, pairs >> 4], axis=1).tobytes()
    return np.resize(np.frombuffer(data, numpy_type(name)), numpy_shape(name, shape))


def converted(value: Any, name: str) -> Array:
    array = np.asarray(value)
    wanted = numpy_type(name)
    if array.dtype == wanted:
        return array
    # Two types that numpy lacks may not know each other.
    return (array.astype(np.float64) if array.dtype.isbuiltin == 2 else array).astype(wanted)
