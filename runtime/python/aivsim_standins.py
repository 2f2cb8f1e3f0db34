"""Gives a real pypto, pypto_pro or torch_npu precedence over ours, wherever it is installed.

An installation keeps ours inside the package aivsim, so that it overwrites none of their files. Its `.pth` file puts
that folder on the path, and imports this module as Python starts.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

NAMES = ("pypto", "pypto_pro", "torch_npu")
FOLDER = os.path.join(os.path.dirname(__file__), "aivsim", "standins")


class RealOnesFirst:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name not in NAMES:
            return None
        elsewhere = [folder for folder in sys.path if folder != FOLDER]
        finders = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(name, elsewhere if finder is PathFinder else path) for finder in finders)
        # A bare folder of that name has no origin.
        return next((spec for spec in specs if spec is not None and spec.origin is not None), None)


sys.meta_path.insert(0, RealOnesFirst())
