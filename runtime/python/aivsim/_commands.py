"""The programs that the wheel puts on the path."""

import os
import sys

from ._bridge import NATIVE


def _become(name: str) -> None:
    program = str(NATIVE / "bin" / name)
    os.environ.setdefault("AIVSIM_PYTHON", sys.executable)
    os.execv(program, [program, *sys.argv[1:]])


def simulator() -> None:
    _become("aivsim")


def driver() -> None:
    _become("aivsim-c++")
