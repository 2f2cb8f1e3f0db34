"""Where arrays lie in the device's memory, so that L2 knows one again in a later launch.

Addresses on the host would not do: which of them are used again differs from run to run.
"""

import functools
import weakref

import numpy as np

from ._arrays import Array, View, is_torch

ALIGNMENT = 512


def _storage_of(array: Array) -> tuple[Array, int, int]:
    """The array that this one is a view of, with the address and size of its memory."""
    if is_torch(array):
        whole = array if array._base is None else array._base
        extent = 1 + sum((size - 1) * stride for size, stride in zip(whole.shape, whole.stride(), strict=True))
        return whole, whole.data_ptr(), max(extent, 0) * whole.element_size()
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array, array.ctypes.data, array.nbytes


class Places:
    def __init__(self) -> None:
        self._next = 0
        self._known: dict[tuple[int, int, int], tuple[int, object]] = {}

    def of(self, view: View) -> int:
        whole, address, size = _storage_of(view.owner)
        key = (id(whole), address, size)
        if key not in self._known:
            self._known[key] = (self._next, weakref.ref(whole, functools.partial(self._known.pop, key)))
            self._next += (size // ALIGNMENT + 1) * ALIGNMENT
        return self._known[key][0] + max(view.address - address, 0)
