"""The simulator of the Ascend 950's vector core, on numpy arrays and torch tensors. docs/python.md is the manual."""

from ._arrays import Typed
from ._calls import op, run
from ._errors import InputError, KernelFault
from ._results import Diagnostic, Location, Result
from ._sessions import Capture, capture

__all__ = ["Capture", "Diagnostic", "InputError", "KernelFault", "Location", "Result", "Typed", "capture", "op", "run"]
