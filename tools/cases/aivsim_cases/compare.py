"""Judges an output by a table's tolerances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, is_integer
from .case import Tensor


@dataclass
class Comparison:
    passed: bool
    # The worst element's error, as a multiple of its tolerance.
    excess: float
    text: str


def widened(array: Array, name: str) -> Array:
    if array.dtype.kind == "c":
        return array.astype(np.complex128)
    # A double cannot tell all integers of 64 bits apart.
    return array.astype(np.longdouble if is_integer(name) and array.itemsize == 8 else np.float64)


def shown(value: Any, name: str) -> str:
    return str(int(value)) if is_integer(name) else f"{value:.7g}"


def compare(tensor: Tensor, result: Array, golden: Array) -> Comparison:
    if result.size != golden.size:
        return Comparison(False, np.inf, f"{tensor.name} has {result.size} elements, not {golden.size}")
    got, wanted = widened(result, tensor.type).ravel(), widened(golden, tensor.type).ravel()
    is_same = (got == wanted) | (np.isnan(got) & np.isnan(wanted))
    if is_same.all():
        return Comparison(True, 0, "all equal")
    excess = np.abs(got - wanted) / (tensor.absolute + tensor.relative * np.abs(wanted))
    excess = np.where(is_same, 0, np.where(np.isnan(excess), np.inf, excess))
    worst = int(np.argmax(excess))
    beyond = int(np.count_nonzero(excess > 1))
    index = ",".join(map(str, np.unravel_index(worst, result.shape)))
    text = f"{tensor.name}[{index}] is {shown(got[worst], tensor.type)} for {shown(wanted[worst], tensor.type)}"
    if beyond > 0:
        text += f"; {beyond} of {got.size} are beyond the tolerance"
    return Comparison(beyond <= tensor.share * got.size, float(excess[worst]), text)
