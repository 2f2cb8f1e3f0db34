"""aivsim's stand-in for PyPTO: its data types. Kernels are written with pypto_pro."""

import enum
from typing import TYPE_CHECKING, Any, TypeVar

from aivsim._dtypes import DTYPES

_Function = TypeVar("_Function")
_ROWS = {row.pypto: row for row in DTYPES.values()}

if TYPE_CHECKING:

    class DataType(enum.Enum):
        """Has a member for each of the simulator's types."""

else:
    DataType = enum.Enum("DataType", list(_ROWS), module=__name__, start=0)

globals().update(DataType.__members__)


def bytes_of(dtype: DataType) -> int:
    """The bytes of one element, which is 1 for the 4-bit types."""
    if not isinstance(dtype, DataType):
        raise TypeError(f"bytes_of takes a pypto.DataType, such as pypto.DT_FP32, not {dtype!r}")
    return _ROWS[dtype.name].bytes


class options:
    """A decorator or a context for the settings of the vendor's compiler, none of which matters here."""

    def __init__(self, *_settings: object, **_named: object) -> None:
        pass

    def __call__(self, function: _Function) -> _Function:
        return function

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_exception: object) -> None:
        pass


def __getattr__(name: str) -> Any:
    raise AttributeError(f"aivsim has no pypto.{name}: PyPTO's tensor-graph front end is not supported, only pypto_pro")
