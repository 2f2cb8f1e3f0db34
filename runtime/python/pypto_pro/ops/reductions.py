"""Reductions of a tile. `dim=0` gives a value for each row, and `dim=1` one for each column."""

from collections.abc import Callable, Sequence

from .._dtypes import FP32, INT32, UINT32, integer_type
from .._errors import InvalidArgument, InvalidShape, InvalidType
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import Vector, emit, produce, vector_function
from ..compiler.scalars import Int, Number, integer, static
from ..compiler.values import Tile, describe, retyped
from . import lanes
from .areas import Area, along_row, fold, repeated, require_same_type, row_major, vector_at, vectors_in
from .elementwise import apply, instruction
from .lanes import broadcast, lanewise, load


def _row_result(out: Tile, row: Int) -> Int:
    area = row_major(out)
    return area.at(0, row) if out.format.rows == 1 else area.at(row)


def _reduce_rows(name: str, out: Tile, source: Area) -> None:
    dtype = source.dtype
    widens = name == "add" and not dtype.floating and dtype.size < 4
    total_type = integer_type(2 * dtype.size, dtype.signed) if widens else dtype

    def step(trip: Int, total: Vector) -> Sequence[Vector]:
        column, mask = vector_at(trip, source.columns, dtype)
        value, part = load(source.at(row, column), dtype), Vector(total_type)
        if dtype.size == 1 and name != "add":
            emit(f"pto.vcb{name}", value, mask, results=[part, type(mask)(dtype)])
        else:
            produce(part, f"pto.vc{name}", value, mask)
        return [lanewise(f"pto.v{name}", first, total, part)]

    with vector_function(), repeated(source.rows) as row:
        first = lanes.pattern_mask(total_type, "VL1")
        start = broadcast(0 if name == "add" else lanes.extreme(dtype, name == "min"), total_type)
        lanes.store_first(
            _row_result(out, row), retyped(fold(vectors_in(source.columns, dtype), [start], step)[0], dtype)
        )


def _reduce_columns(name: str, out: Tile, source: Area) -> None:
    def step(trip: Int, total: Vector) -> Sequence[Vector]:
        return [lanewise(f"pto.v{name}", mask, total, load(source.at(trip + 1, column), source.dtype))]

    with vector_function(), along_row(source.columns, source.dtype) as (column, mask):
        (total,) = fold(integer(source.rows - 1), [load(source.at(0, column), source.dtype)], step)
        lanes.store(row_major(out).at(0, column), total, mask)


def _find_in_rows(name: str, out: Tile, source: Area) -> None:
    dtype = source.dtype

    def step(trip: Int, best: Vector, where: Vector) -> Sequence[Vector]:
        column, mask = vector_at(trip, source.columns, FP32)
        pair = lanewise(f"pto.vc{name}", mask, lanes.load_widened(source.at(row, column), dtype, mask))
        value, lane = Vector(pair.dtype), Vector(pair.dtype)
        emit("pto.vdintlv", pair, pair, results=[value, lane])
        wins = lanes.compared("gt" if name == "max" else "lt", first, value, best)
        index = lanewise("pto.vadds", first, retyped(lane, UINT32), column)
        return [lanes.selected(wins, value, best), lanes.selected(wins, index, where)]

    with vector_function(), repeated(source.rows) as row:
        first = lanes.pattern_mask(FP32, "VL1")
        wide = FP32 if dtype.floating else INT32 if dtype.signed else UINT32
        start = [broadcast(lanes.extreme(wide, name == "min"), wide), broadcast(0, UINT32)]
        lanes.store_first(_row_result(out, row), fold(vectors_in(source.columns, FP32), start, step)[1])


def _find_in_columns(name: str, out: Tile, source: Area) -> None:
    def step(trip: Int, best: Vector, where: Vector) -> Sequence[Vector]:
        value = lanes.load_widened(source.at(trip + 1, column), source.dtype, mask)
        wins = lanes.compared("gt" if name == "max" else "lt", mask, value, best)
        return [lanes.selected(wins, value, best), lanes.selected(wins, broadcast(trip + 1, UINT32), where)]

    with vector_function(), along_row(source.columns, FP32) as (column, mask):
        start = [lanes.load_widened(source.at(0, column), source.dtype, mask), broadcast(0, UINT32)]
        lanes.store(row_major(out).at(0, column), fold(integer(source.rows - 1), start, step)[1], mask)


def _reduce(name: str, finds: bool, out: Tile, src: Tile, dim: int) -> None:
    if dim not in (0, 1):
        raise InvalidArgument(f"dim is 0 to reduce each row, or 1 to reduce each column, not {dim}")
    if not finds:
        require_same_type(out, src)
    elif out.dtype not in (INT32, UINT32) or src.dtype.size > 4:
        raise InvalidType("out must have pl.DT_INT32 or pl.DT_UINT32, and src a type of at most 32 bits")
    source = row_major(src)
    room = out.format.columns if dim or out.format.rows == 1 else out.format.rows
    if (static(source.columns if dim else source.rows) or 0) > room:
        raise InvalidShape(f"{describe(out)} is too small for a value for each {'column' if dim else 'row'} of src")
    ways = (_find_in_rows, _find_in_columns) if finds else (_reduce_rows, _reduce_columns)
    ways[dim](name, out, source)


def _reduction(name: str, finds: bool, default: int) -> Callable[..., None]:
    def reduction(out: Tile, src: Tile, tmp: Tile | None = None, *, dim: int = default) -> None:
        _reduce(name, finds, out, src, dim)

    return reduction


def _add_extreme(name: str) -> None:
    @intrinsic(f"pl.{name}imum", "V")
    def extreme(out: Tile, lhs: Tile, rhs: Tile | Number, *, dim: int | None = None) -> None:
        if dim is None:
            apply(instruction(f"v{name}"), out, lhs, rhs)
        else:
            _reduce(name, False, out, lhs, dim)


for _public, _name in {"sum": "add", "max": "max", "min": "min", "argmax": "max", "argmin": "min"}.items():
    for _dim, _prefix in enumerate(("row_", "col_")):
        intrinsic(f"pl.{_prefix}{_public}", "V")(_reduction(_name, _public.startswith("arg"), _dim))
    if _public == _name:
        _add_extreme(_name)
    else:
        intrinsic(f"pl.{_public}", "V")(_reduction(_name, _public.startswith("arg"), 0))
intrinsic("pl.col_prod", "V")(_reduction("mul", False, 1))
