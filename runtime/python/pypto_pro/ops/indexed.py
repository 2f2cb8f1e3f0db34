"""Operations on tiles that move elements to other places: gathers, scatters, transposition and histograms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .._dtypes import FP32, INT32, UINT8, UINT16, UINT32, DataType
from .._enums import CompareMode
from .._errors import InvalidArgument, InvalidShape, InvalidType
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import (
    BLOCK_BYTES,
    Align,
    Mask,
    Vector,
    compute,
    emit,
    produce,
    vector_function,
)
from ..compiler.scalars import Int, ceil_div, i64, integer, minimum
from ..compiler.values import Tile, retyped
from . import lanes
from .areas import (
    Area,
    along_row,
    area_of,
    each_vector,
    fold,
    repeated,
    require_same_type,
    row_major,
    vector_at,
    vectors_in,
)
from .lanes import lanewise, load, store, ub

_BINS_PER_VECTOR = 128


def _gather_area(result: Area, index_type: DataType, source: Callable[[Int, Int, Mask], tuple[Int, Vector]]) -> None:
    """`source` gives the base and the indices for the vector at a row and a column."""
    slot = max(index_type, lanes.unsigned(result.dtype), key=DataType.get_bit)
    name = "pto.vgather2_bc" if index_type.size == 4 and result.dtype.size < 4 else "pto.vgather2"
    with each_vector(result, slot) as (row, column, mask):
        base, indices = source(row, column, mask)
        value = produce(Vector(result.dtype), name, ub(base, result.dtype), indices, mask)
        lanes.store_from_slots(result.at(row, column), value, mask, slot.size)


def _gather_strided(result: Area, step: int, source: Callable[[Int, Int], tuple[Int, Int]]) -> None:
    """`source` gives the base and the first index. The next lanes lie `step` elements apart."""
    index_type = UINT16 if result.dtype.size <= 2 and step * 129 <= 0xFFFF else UINT32

    def strided(row: Int, column: Int, mask: Mask) -> tuple[Int, Vector]:
        base, first = source(row, column)
        everywhere = lanes.pattern_mask(index_type)
        steps = lanewise("pto.vmuls", everywhere, lanes.indices(0, index_type), step)
        return base, lanewise("pto.vadds", everywhere, steps, first)

    _gather_area(result, index_type, strided)


@intrinsic("pl.transpose", "V")
def transpose(out: Tile, src: Tile, tmp: Tile | None = None) -> None:
    require_same_type(out, src)
    source = row_major(src)
    if out.format.rows < src.format.columns and isinstance(source.columns, int) and source.columns > out.format.rows:
        raise InvalidShape("out must have the shape of src, transposed")
    result = replace(row_major(out), rows=source.columns, columns=source.rows)
    _gather_strided(result, source.width, lambda row, column: (source.at(column), row))


@intrinsic("pl.gathermask", "V")
def gathermask(out: Tile, src: Tile, *, pattern_mode: int) -> None:
    if pattern_mode not in range(1, 8):
        raise InvalidArgument(f"pattern_mode is from 1 to 7, not {pattern_mode}")
    if out.dtype.size != src.dtype.size:
        raise InvalidType(f"the tiles must have types of one width, but have {out.dtype!r} and {src.dtype!r}")
    step, first = (1, 0) if pattern_mode == 7 else (2, pattern_mode - 1) if pattern_mode <= 2 else (4, pattern_mode - 3)
    source, whole = row_major(src), row_major(out)
    result = replace(whole, rows=source.rows, columns=minimum(whole.columns, ceil_div(source.columns - first, step)))
    _gather_strided(result, step, lambda row, column: (source.at(row, column * step), first))


def _index_type(idx: Tile) -> DataType:
    if idx.dtype.floating or idx.dtype.size not in (2, 4):
        raise InvalidType(f"the indices must be integers of 16 or 32 bits, not {idx.dtype!r}")
    return lanes.unsigned(idx.dtype)


def _gather_where(out: Tile, src: Tile, bounds: Tile, counts: Tile, relation: str, offset: Int) -> None:
    """For each row, the indices of its elements that compare so with its bound, and the bytes that those take."""
    result, source = row_major(out), row_major(src)
    vectors = vectors_in(source.columns, FP32)
    with vector_function(), repeated(source.rows) as row:
        emit('pto.sprclr "AR"')
        everywhere, destination = lanes.pattern_mask(FP32), ub(result.at(row), UINT32)
        bound = lanes.load_repeated(area_of(bounds).at(0, row), bounds.dtype)
        wide = FP32 if src.dtype.floating else INT32 if src.dtype.signed else UINT32
        if bound.dtype.size < 4:
            bound = lanes.converted(
                bound, FP32 if bound.dtype.floating else INT32 if bound.dtype.signed else UINT32, everywhere
            )
        if wide.floating and not bound.dtype.floating:
            bound = lanes.converted(retyped(bound, INT32), FP32, everywhere)

        def step(trip: Int, stream: Align) -> Sequence[Align]:
            column, mask = vector_at(trip, source.columns, FP32)
            value = lanes.load_widened(source.at(row, column), src.dtype, mask)
            holds = lanes.compared(relation, mask, value, retyped(bound, wide))
            places = lanes.indices(integer(offset + row * vectors * lanes.lanes_of(FP32) + column), UINT32)
            kept = lanewise("pto.vsqz", holds, places)
            return [produce(Align(UINT32), 'pto.vstur *, "POST_UPDATE"', stream, kept, destination)]

        emit("pto.vstar", fold(vectors, [compute(Align(UINT32), "pto.init_align")], step)[0], destination)
        emit('pto.sprsts "AR", {0}[{1}]', ub(area_of(counts).at(0, row), UINT32), i64(0))


@intrinsic("pl.gather", "V")
def gather(
    out: Tile,
    src: Tile,
    idx: Tile,
    tmp: Tile | None = None,
    *more: Tile,
    cmp_mode: int | CompareMode = 0,
    offset: Int = 0,
) -> None:
    """With five tiles it compares: `out, src, bounds, counts, tmp`."""
    if more and tmp is not None:
        return _gather_where(out, src, idx, tmp, CompareMode(cmp_mode).name.lower(), offset)
    require_same_type(out, src)
    index_type, places = _index_type(idx), row_major(idx)
    wide = UINT32 if out.dtype.size >= 4 else index_type

    def source(row: Int, column: Int, mask: Mask) -> tuple[Int, Vector]:
        indices = retyped(lanes.load_into_slots(places.at(row, column), index_type, wide.size), wide)
        return src.address, indices if offset == 0 else lanewise("pto.vadds", lanes.pattern_mask(wide), indices, offset)

    return _gather_area(row_major(out), wide, source)


@intrinsic("pl.gatherb", "V")
def gatherb(out: Tile, src: Tile, offsets: Tile) -> None:
    require_same_type(out, src)
    result, places = row_major(out), row_major(offsets)
    per_block = BLOCK_BYTES // out.dtype.size
    with each_vector(result) as (row, column, mask):
        blocks = lanes.counted_mask(UINT32, ceil_div(result.columns - column, per_block))
        indices = load(places.at(row, column // per_block), UINT32, "BRC_BLK")
        value = produce(Vector(out.dtype), "pto.vgatherb", ub(src.address, out.dtype), indices, blocks)
        store(result.at(row, column), value, mask)


@intrinsic("pl.scatter", "V")
def scatter(out: Tile, src: Tile, idx: Tile) -> None:
    """As in the tile library, what no index names becomes 0."""
    require_same_type(out, src)
    index_type, source, places = _index_type(idx), row_major(src), row_major(idx)
    slot = max(index_type, lanes.unsigned(out.dtype), key=DataType.get_bit)
    with vector_function():
        with along_row(out.format.rows * out.format.columns, out.dtype) as (column, mask):
            store(area_of(out).at(0, column), lanes.broadcast(0, out.dtype), mask)
        emit('pto.mem_bar "VST_VST"')
        with repeated(places.rows) as row, along_row(places.columns, slot) as (column, mask):
            value = lanes.load_into_slots(source.at(row, column), src.dtype, max(src.dtype.size, 2))
            emit("pto.vscatter", value, ub(out.address, src.dtype), load(places.at(row, column), index_type), mask)


@intrinsic("pl.histogram", "V")
def histogram(dst: Tile, src: Tile, idx: Tile, *, is_msb: bool) -> None:
    """The counts are cumulative. The lowest byte counts only where those above it are as `idx` has them."""
    if src.dtype not in (UINT16, UINT32) or dst.dtype is not UINT32 or dst.format.columns < 2 * _BINS_PER_VECTOR:
        raise InvalidType("src must have pl.DT_UINT16 or pl.DT_UINT32, and dst 256 columns of pl.DT_UINT32")
    result, source, dtype = row_major(dst), row_major(src), src.dtype

    def byte_of(value: Vector, position: int, mask: Mask) -> Vector:
        """In the first byte of each lane, which is the one that the lane's mask has."""
        return retyped(lanewise("pto.vshrs", mask, value, 8 * position) if position else value, UINT8)

    def step(trip: Int, *bins: Vector) -> Sequence[Vector]:
        column, mask = vector_at(trip, source.columns, dtype)
        value, counted = load(source.at(row, column), dtype), mask
        for above in range(0 if is_msb else dtype.size - 1):
            prefix = lanes.load_repeated(row_major(idx).at(row if dtype is UINT16 else above), UINT8)
            counted = lanes.compared("eq", counted, byte_of(value, dtype.size - 1 - above, mask), prefix)
        operands = byte_of(value, dtype.size - 1 if is_msb else 0, mask), retyped(counted, UINT8)
        return [produce(Vector(UINT16), "pto.chistv2", one, *operands, i64(half)) for half, one in enumerate(bins)]

    with vector_function(), repeated(source.rows) as row:
        halves = fold(vectors_in(source.columns, dtype), [lanes.broadcast(0, UINT16) for _ in range(2)], step)
        for quarter in range(4):
            counts = produce(Vector(UINT32), "pto.vzunpack", halves[quarter // 2], i64(quarter % 2))
            store(result.at(row, quarter * _BINS_PER_VECTOR // 2), counts, lanes.pattern_mask(UINT32))
