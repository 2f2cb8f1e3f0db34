"""The random inputs of a case, which its name decides."""

import math
import random
import zlib
from typing import Any

import numpy as np

from .arrays import Array, converted, is_integer, numpy_shape, numpy_type
from .case import Case, Tensor
from .errors import InvalidRow

USUAL_RANGE = (-2, 2)
LARGEST = {
    "bfloat16": float.fromhex("0x1.fep127"),
    "float8_e5m2": 57344.0,
    "float8_e4m3fn": 448.0,
    "float8_e8m0": 2.0**127,
    "float4_e2m1": 6.0,
    "float4_e1m2": 1.75,
    "hifloat8": 32768.0,
}


def limits_of(name: str) -> tuple[Any, Any]:
    if name in ("bool", "int4"):
        return (0, 1) if name == "bool" else (-8, 7)
    if is_integer(name):
        return np.iinfo(numpy_type(name)).min, np.iinfo(numpy_type(name)).max
    largest = LARGEST.get(name) or float(np.finfo(numpy_type(name)).max)
    return (2.0**-127 if name == "float8_e8m0" else -largest), largest


def random_array(tensor: Tensor, generator: np.random.Generator) -> Array:
    """Uniform between the first two of its values. Each of its values occurs too, if there is room."""
    least, most = limits_of(tensor.type)
    ends = [usual if given is None else given for given, usual in zip((tensor.values + (None, None)), USUAL_RANGE)]
    numbers = [end for end in ends if not math.isnan(end)] or ends
    low, high = (min(max(end, least), most) for end in (min(numbers), max(numbers)))
    wanted = ends + [value for value in tensor.values[2:] if value is not None]
    shape = numpy_shape(tensor.type, tensor.shape)
    count = math.prod(shape)
    values: Array
    if is_integer(tensor.type):
        low, high = (0, 0) if math.isnan(low) else (int(low), int(high))
        widest: Any = np.uint64 if low >= 0 else np.int64
        values = generator.integers(low, high, count, widest, endpoint=True)
        wanted = [int(min(max(value, least), most)) for value in wanted if not math.isnan(value)]
    else:
        share = generator.random((2, count))
        parts = low * (1 - share) + high * share if low != high else np.full_like(share, low)
        if not math.isfinite(ends[0]) and ends[0] == ends[1]:
            parts[:] = ends[0]
        values = parts[0] + 1j * parts[1] if numpy_type(tensor.type).kind == "c" else parts[0]
        wanted = [min(max(value, least), most) if math.isfinite(value) else value for value in wanted]
    if count > len(wanted):
        values[generator.choice(count, len(wanted), replace=False)] = wanted
    return converted(values, tensor.type).reshape(shape)


def given_array(tensor: Tensor, value: Any) -> Array:
    try:
        array = converted(value, tensor.type)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidRow(f"attributes gives {tensor.name} {value!r}, which are no values of {tensor.type}") from error
    if array.size not in (1, math.prod(tensor.shape)):
        raise InvalidRow(f"attributes gives {tensor.name} {array.size} values, but its shape is {tensor.shape}")
    return np.resize(array, tensor.shape)


def make_inputs(case: Case) -> list[list[Array]]:
    """An attribute that has an input's name gives that input's values."""
    seed = zlib.crc32(case.name.encode())
    # For a script that makes inputs of its own.
    random.seed(seed)
    np.random.seed(seed)
    generator = np.random.default_rng(seed)
    return [
        [
            random_array(tensor, generator)
            if case.attributes.get(tensor.name) is None
            else given_array(tensor, case.attributes[tensor.name])
            for tensor in group
        ]
        for group in case.inputs
    ]
