"""The simulator's table of data types."""

from dataclasses import dataclass

from . import _bridge


@dataclass(frozen=True)
class DType:
    name: str
    """As in `.pto` text and on the command line."""
    pypto: str
    bits: int
    bytes: int
    is_float: bool
    is_signed: bool


DTYPES = {row["name"]: DType(**row) for row in _bridge.ask("dtypes")["dtypes"]}
