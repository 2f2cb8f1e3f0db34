"""`pl.DT_*`."""

from __future__ import annotations

from dataclasses import dataclass

from aivsim._dtypes import DTYPES

# Where PyPTO Pro's name for a type is not PyPTO's, or it has none.
_RENAMED = {"f8E4M3FN": "FP8E4M3FN", "f4E2M1": "FP4E2M1", "f4E1M2": "FP4E1M2"}
_LEFT_OUT = ("f64", "fp8", "f4E2M1x2", "f4E1M2x2")


@dataclass(frozen=True, eq=False, repr=False)
class DataType:
    name: str
    pto: str
    """The simulator's name for it."""
    width: int
    floating: bool
    signed: bool

    def __repr__(self) -> str:
        return f"pl.DT_{self.name}"

    def __str__(self) -> str:
        return self.name.lower()

    def __deepcopy__(self, memo: object) -> DataType:
        return self

    @property
    def size(self) -> int:
        """Bytes of a lane, which holds two elements of a 4-bit type."""
        return max(self.width // 8, 1)

    def get_bit(self) -> int:
        return self.width

    def is_float(self) -> bool:
        return self.floating

    def is_int(self) -> bool:
        return not self.floating and self is not BOOL

    def is_signed_int(self) -> bool:
        return self.signed

    def is_unsigned_int(self) -> bool:
        return self.is_int() and not self.signed

    bits = get_bit
    is_signed = is_signed_int
    is_unsigned = is_unsigned_int
    to_string = __str__


_ALL = [
    DataType(_RENAMED.get(row.name, row.pypto.removeprefix("DT_")), row.name, row.bits, row.is_float, row.is_signed)
    for row in DTYPES.values()
    if row.name not in _LEFT_OUT
] + [DataType("UINT4", "ui4", 4, False, False), DataType("FP4", "f4E2M1", 4, True, False)]

CONSTANTS = {f"DT_{dtype.name}": dtype for dtype in _ALL}
for _dtype in _ALL:
    setattr(DataType, _dtype.name, _dtype)

BOOL = CONSTANTS["DT_BOOL"]
INT32 = CONSTANTS["DT_INT32"]
INT64 = CONSTANTS["DT_INT64"]
UINT8 = CONSTANTS["DT_UINT8"]
UINT16 = CONSTANTS["DT_UINT16"]
UINT32 = CONSTANTS["DT_UINT32"]
UINT64 = CONSTANTS["DT_UINT64"]
FP16 = CONSTANTS["DT_FP16"]
BF16 = CONSTANTS["DT_BF16"]
FP32 = CONSTANTS["DT_FP32"]


def integer_type(size: int, signed: bool = False) -> DataType:
    return CONSTANTS[f"DT_{'' if signed else 'U'}INT{8 * size}"]
