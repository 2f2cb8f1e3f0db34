"""Sorts. They give records of 8 bytes, each a score and its index, with the greatest first."""

import math
from collections.abc import Sequence
from dataclasses import replace

from .._dtypes import UINT32, DataType
from .._errors import InvalidArgument
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import emit, vector_function
from ..compiler.scalars import Int, arithmetic, compare, i64, integer, static
from ..compiler.state import state
from ..compiler.values import Tile
from . import lanes
from .areas import Area, each_vector, repeated, require_same_type, row_major
from .lanes import ub

_GROUP = 32
_RECORD_BYTES = 8
_LISTS = 4


@intrinsic("pl.sort32", "V")
def sort32(dst: Tile, src: Tile, idx: Tile, tmp: Tile | None = None) -> None:
    require_same_type(dst, src)
    result, source, places, dtype = row_major(dst), row_major(src), row_major(idx), src.dtype
    groups, rest = integer(source.columns // _GROUP), integer(source.columns % _GROUP)
    if tmp is None and static(rest):
        raise InvalidArgument(f"a row that is not whole groups of {_GROUP} needs tmp")

    def sort(scores: Int, first: Int, count: Int) -> None:
        indices = places.at(row if idx.format.rows > 1 else 0, first)
        emit(
            "pto.vbitsort",
            ub(result.at(row) + first * _RECORD_BYTES, dtype),
            ub(scores, dtype),
            ub(indices, UINT32),
            i64(count),
        )

    def sort_rest(scratch: Int) -> None:
        with vector_function():
            last = lanes.load(source.at(row, groups * _GROUP), dtype)
            padded = lanes.selected(lanes.counted_mask(dtype, rest), last, lanes.broadcast(-math.inf, dtype))
            lanes.store(scratch, padded, lanes.pattern_mask(dtype, "VL32"))
        sort(scratch, groups * _GROUP, 1)

    with repeated(source.rows) as row:
        if static(groups) != 0:
            sort(source.at(row), 0, groups)
        if tmp is not None:
            state().branch(compare("ne", rest, 0), lambda: sort_rest(tmp.address), lambda: None)


def _merge(destination: Int, lists: Sequence[tuple[Int, Int]], dtype: DataType, repeats: Int, stops: bool) -> None:
    """Each list is an address and a number of records."""
    lengths = integer(sum(arithmetic("lshift", length, 16 * at) for at, (_, length) in enumerate(lists)))
    config = repeats + (((1 << len(lists)) - 1) << 8) + (stops << 12)
    pointers = [ub(lists[min(at, len(lists) - 1)][0], dtype) for at in range(_LISTS)]
    emit("pto.vmrgsort4", ub(destination, dtype), *pointers, i64(lengths), i64(config))


@intrinsic("pl.mrgsort", "V")
def mrgsort(dst: Tile, src: Tile, *, block_len: int) -> None:
    """Merges each four sorted blocks into one."""
    require_same_type(dst, src)
    source = row_major(src)
    if block_len <= 0 or block_len * src.dtype.size % _RECORD_BYTES:
        raise InvalidArgument(f"block_len must be whole records of {_RECORD_BYTES} bytes")
    records = block_len * src.dtype.size // _RECORD_BYTES
    lists = [(source.at(0, at * block_len), records) for at in range(_LISTS)]
    _merge(dst.address, lists, src.dtype, source.columns // (_LISTS * block_len), False)


@intrinsic("pl.mrgsort2", "V")
def mrgsort2(src0: Tile, src1: Tile, dst: Tile, tmp: Tile, *extra_srcs: Tile, exhausted: bool = False) -> None:
    """All goes into `tmp`, and `dst` takes as much as its valid shape holds."""
    sources = [src0, src1, *extra_srcs]
    if len(sources) > _LISTS:
        raise InvalidArgument(f"at most {_LISTS} lists can be merged")
    require_same_type(dst, tmp, *sources)
    areas = map(row_major, sources)
    _merge(
        tmp.address,
        [(one.address, one.bytes_of(one.columns) // _RECORD_BYTES) for one in areas],
        dst.dtype,
        1,
        exhausted,
    )
    result: Area = replace(row_major(dst), rows=1)
    with each_vector(result) as (row, column, mask):
        lanes.store(result.at(row, column), lanes.load(row_major(tmp).at(0, column), dst.dtype), mask)
