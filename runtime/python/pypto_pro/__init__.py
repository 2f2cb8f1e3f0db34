"""aivsim's own front end for PyPTO Pro. docs/pypto.md is the manual."""

from . import language
from ._dtypes import CONSTANTS, DataType
from ._torch_import import install_torch_npu

__all__ = ["DataType", "language"]

globals().update(CONSTANTS)
install_torch_npu()
