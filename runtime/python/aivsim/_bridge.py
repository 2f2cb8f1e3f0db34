"""Requests to the simulator's library, whose side is in tools/python."""

import ctypes
import functools
import json
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._errors import InputError

Json = dict[str, Any]

NATIVE = Path(__file__).absolute().parent / "native"
DRIVER = os.path.realpath(NATIVE / "bin/aivsim-c++")

lock = threading.RLock()
"""Held during a request. Memory that an answer points to lasts until the next one."""


@functools.cache
def _entry() -> Callable[..., bytes]:
    function = ctypes.CDLL(str(NATIVE / "lib/libaivsim_python.so")).aivsim_request
    function.argtypes = [ctypes.c_char_p]
    function.restype = ctypes.c_char_p
    return function


@functools.cache
def export_runtime() -> None:
    """Compiled kernels need this. It is not done before, since the library has the names of CANN's functions."""
    ctypes.CDLL(str(NATIVE / "lib/libaivsim.so"), ctypes.RTLD_GLOBAL)


def ask(action: str, **fields: object) -> Json:
    with lock:
        answer: Json = json.loads(_entry()(json.dumps({"action": action, **fields}).encode()))
    if "error" in answer:
        raise InputError(answer["error"], answer["file"], answer["line"], answer["column"])
    return answer
