"""Operations on tiles that spread a value over each row or each column."""

from .._errors import InvalidArgument
from ..compiler.intrinsics import intrinsic
from ..compiler.values import Tile
from .areas import area_of, each_vector, require_same_type, row_major, row_value
from .elementwise import Formula, instruction
from .lanes import lanewise, load, store


def _add_expansion(name: str, formula: Formula) -> None:
    @intrinsic(f"pl.expand_{name}", "V")
    def expansion(out: Tile, src: Tile, scalar: Tile, *, dim: int = 0) -> None:
        if dim not in (0, 1):
            raise InvalidArgument(f"dim is 0 for a value in each row, or 1 for one in each column, not {dim}")
        require_same_type(out, src, scalar)
        result, source = row_major(out), row_major(src)
        with each_vector(result) as (row, column, mask):
            other = load(area_of(scalar).at(0, column), out.dtype) if dim else row_value(scalar, row)
            store(result.at(row, column), formula(mask, load(source.at(row, column), out.dtype), other), mask)

    def add_directed(prefix: str, dim: int) -> None:
        @intrinsic(f"pl.{prefix}_expand_{name}", "V")
        def directed(out: Tile, src: Tile, scalar: Tile) -> None:
            expansion(out, src, scalar, dim=dim)

    add_directed("row", 0)
    add_directed("col", 1)


def _add_spreading(prefix: str, dim: int) -> None:
    @intrinsic(f"pl.{prefix}_expand", "V")
    def spreading(out: Tile, src: Tile) -> None:
        require_same_type(out, src)
        result = row_major(out)
        with each_vector(result) as (row, column, mask):
            value = load(area_of(src).at(0, column), out.dtype) if dim else row_value(src, row)
            store(result.at(row, column), value, mask)


for _name in ("add", "sub", "mul", "div", "max", "min"):
    _add_expansion(_name, instruction("v" + _name))
_add_expansion("expdif", lambda mask, x, y: lanewise("pto.vexp", mask, lanewise("pto.vsub", mask, x, y)))
_add_spreading("row", 0)
_add_spreading("col", 1)
