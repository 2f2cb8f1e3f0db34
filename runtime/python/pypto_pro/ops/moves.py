"""Copies from tile to tile."""

from dataclasses import replace

from .._enums import FillPadMode, TilePad
from .._errors import InvalidArgument, InvalidShape, InvalidType, refuse_cube
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import BLOCK_BYTES, Vector, produce, vector_function
from ..compiler.scalars import Int, i64, integer, static
from ..compiler.values import Object, Tile
from . import lanes
from .areas import along_row, area_of, each_vector, is_by_columns, repeated
from .copies import pad_value
from .declarations import integers
from .elementwise import apply
from .lanes import broadcast, load, store


@intrinsic("pl.fillpad", "V")
def fillpad(out: Tile, src: Tile, *, mode: FillPadMode = FillPadMode.NORMAL) -> None:
    if out.format.pad is TilePad.null:
        raise InvalidArgument("the type of out needs a pad, such as pl.TilePad.zero")
    if out.dtype.size != src.dtype.size or (out.format[:2] != src.format[:2] and mode is not FillPadMode.EXPAND):
        raise InvalidShape("out must have the shape and the width of type that src has, or with EXPAND a larger shape")
    result, source = area_of(out), area_of(src)
    height = out.format.rows * out.format.columns // result.width
    with vector_function():
        padding = broadcast(pad_value(out.format.pad, out.dtype), out.dtype)
        with repeated(source.rows) as row, along_row(result.width, out.dtype) as (column, mask):
            inside = lanes.clamped_mask(out.dtype, source.columns - column)
            store(
                result.at(row, column), lanes.selected(inside, load(source.at(row, column), out.dtype), padding), mask
            )
        with repeated(integer(height - source.rows)) as row, along_row(result.width, out.dtype) as (column, mask):
            store(result.at(source.rows + row, column), padding, mask)


def _move(dst: Tile, src: Tile, offset: tuple[Int, ...], inserts: bool) -> None:
    if dst.dtype.size != src.dtype.size:
        raise InvalidType(f"the tiles must have types of one width, but have {dst.dtype!r} and {src.dtype!r}")
    if is_by_columns(dst) != is_by_columns(src):
        raise InvalidShape("the tiles must have one layout")
    result, source = area_of(dst), area_of(src)
    top, left = integers(offset, "offset", 2)[:: -1 if is_by_columns(dst) else 1]
    if inserts:
        result = replace(result, address=result.at(top, left), rows=source.rows, columns=source.columns)
    else:
        source = replace(source, address=source.at(top, left))
    is_aligned = inserts or (
        static(source.bytes_of(left)) is not None and static(source.bytes_of(left)) % BLOCK_BYTES == 0
    )
    with each_vector(result) as (row, column, mask):
        at = source.at(row, column)
        value = (
            load(at, dst.dtype)
            if is_aligned
            else produce(Vector(dst.dtype), "pto.uvld {0}[{1}]", lanes.ub(at, dst.dtype), i64(0))
        )
        store(result.at(row, column), value, mask)


@intrinsic("pl.move", "V")
def move(dst_tile: Tile, src_tile: Tile, offset: tuple[Int, ...] | None = None, **options: Object) -> None:
    for name, value in options.items():
        if value is not None:
            raise refuse_cube(name)
    if offset is None:
        return apply(lambda mask, value: value, dst_tile, src_tile)
    outer, inner = dst_tile.format[:2], src_tile.format[:2]
    return _move(dst_tile, src_tile, offset, outer != inner and outer[0] >= inner[0] and outer[1] >= inner[1])


@intrinsic("pl.insert", "V")
def insert(dst_tile: Tile, src_tile: Tile, offset: tuple[Int, ...]) -> None:
    _move(dst_tile, src_tile, offset, True)
