"""Comparisons of tiles, and the selection by their bits."""

from .._dtypes import UINT8, UINT32, DataType
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import BLOCK_BYTES, Align, Mask, UbPointer, compute, emit, produce, vector_function
from ..compiler.scalars import Int, Number, i64, integer
from ..compiler.values import Tile, retyped
from . import lanes
from .areas import along_row, each_vector, repeated, require_same_type, row_major
from .lanes import broadcast, load, store


def _add_comparison(relation: str) -> None:
    @intrinsic(f"pl.{relation}", "V")
    def comparison(out: Tile, lhs: Tile, rhs: Tile | Number) -> None:
        """Each row of `out` starts with a bit for each element."""
        require_same_type(lhs, rhs if isinstance(rhs, Tile) else lhs)
        bits, left = row_major(out), row_major(lhs)
        step = BLOCK_BYTES // min(lhs.dtype.size, 4)
        with vector_function(), repeated(left.rows) as row, along_row(left.columns, lhs.dtype) as (column, mask):
            other = load(row_major(rhs).at(row, column), lhs.dtype) if isinstance(rhs, Tile) else rhs
            holds = lanes.compared(relation, mask, load(left.at(row, column), lhs.dtype), other)
            _store_bits(holds, bits.at(row) + column // lanes.lanes_of(lhs.dtype) * step)


def _store_bits(mask: Mask, address: Int) -> None:
    if mask.dtype.size <= 2:
        dist = "NORM" if mask.dtype.size == 1 else "PK"
        return emit(f'pto.psts {{0}}, {{1}}[{{2}}], "{dist}"', mask, lanes.ub(address, UINT8), i64(0))
    stream, end = Align(UINT32), UbPointer(UINT32)
    emit(
        "pto.pstu",
        compute(Align(UINT32), "pto.init_align"),
        retyped(mask, UINT32),
        lanes.ub(address, UINT32),
        results=[stream, end],
    )
    return emit("pto.vstas", stream, end, i64(0))


def _load_bits(row: Int, trip: Int, dtype: DataType) -> Mask:
    per_block = min(dtype.size, 4)
    block = integer(row + trip // per_block * BLOCK_BYTES)
    if per_block == 1:
        return produce(Mask(dtype), 'pto.plds {0}[{1}], "NORM"', lanes.ub(block, UINT8), i64(0))
    words = load(block, UINT32 if per_block == 4 else lanes.unsigned(dtype), "BRC_BLK")
    return produce(Mask(words.dtype), "aiv.movvp", words, i64(trip % per_block))


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _add_comparison(_name)


@intrinsic("pl.select", "V")
def select_by_mask(out: Tile, mask: Tile, lhs: Tile, rhs: Tile | Number, tmp: Tile | None = None) -> None:
    require_same_type(out, lhs, rhs if isinstance(rhs, Tile) else lhs)
    result = row_major(out)
    with each_vector(result) as (row, column, active):
        holds = _load_bits(row_major(mask).at(row), column // lanes.lanes_of(out.dtype), out.dtype)
        on = load(row_major(lhs).at(row, column), out.dtype)
        off = load(row_major(rhs).at(row, column), out.dtype) if isinstance(rhs, Tile) else broadcast(rhs, out.dtype)
        store(result.at(row, column), lanes.selected(holds, on, off), active)
