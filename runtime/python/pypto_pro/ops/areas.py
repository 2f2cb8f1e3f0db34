"""The valid part of a tile in UB, and the loops that go over it a vector at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from .._dtypes import INT64, DataType
from .._enums import TensorLayout
from .._errors import InvalidShape, InvalidType
from ..compiler.ir import AnyValue, Mask, Vector, emit_regions, inside, new_block, vector_function
from ..compiler.scalars import Int, Scalar, ceil_div, compare, i64, integer, select, static
from ..compiler.state import state
from ..compiler.values import Tile, describe
from .lanes import clamped_mask, counted_mask, lanes_of, load_repeated


@dataclass(frozen=True)
class Area:
    """Its rows are those of memory, so they are the columns of a DN tile."""

    address: Int
    dtype: DataType
    width: int
    """Elements from one row to the next."""
    rows: Int
    columns: Int

    def bytes_of(self, elements: Int) -> Int:
        return integer(elements * self.dtype.size if self.dtype.width >= 8 else elements // 2)

    def at(self, row: Int, column: Int = 0) -> Int:
        return integer(self.address + row * self.bytes_of(self.width) + self.bytes_of(column))


def is_by_columns(tile: Tile) -> bool:
    return tile.format.layout is TensorLayout.DN


def area_of(tile: Tile) -> Area:
    rows, columns = map(integer, state().read(tile.valid_shape))
    if is_by_columns(tile):
        return Area(tile.address, tile.dtype, tile.format.rows, columns, rows)
    return Area(tile.address, tile.dtype, tile.format.columns, rows, columns)


def row_major(tile: Tile) -> Area:
    if is_by_columns(tile) and tile.format.columns != 1:
        raise InvalidShape("this needs a tile of the layout ND")
    rows, columns = map(integer, state().read(tile.valid_shape))
    return Area(tile.address, tile.dtype, tile.format.columns, rows, columns)


def require_same_type(*tiles: Tile) -> None:
    """Integers of one width are alike."""
    first = tiles[0].dtype
    for tile in tiles:
        if tile.dtype is not first and (tile.dtype.floating or first.floating or tile.dtype.width != first.width):
            raise InvalidType(f"the tiles must have one type, but have {first!r} and {tile.dtype!r}")


def matching_areas(*tiles: Tile) -> list[Area]:
    """Each with the valid shape of the first. If no row has a gap, they are all one row."""
    areas = [area_of(tile) for tile in tiles]
    rows, columns = areas[0].rows, areas[0].columns
    for tile, area in zip(tiles, areas, strict=True):
        height = tile.format.rows * tile.format.columns // area.width
        is_turned = is_by_columns(tile) != is_by_columns(tiles[0]) and height != 1
        if is_turned or (static(columns) or 0) > area.width or (static(rows) or 0) > height:
            raise InvalidShape(f"{describe(tile)} does not match {describe(tiles[0])} in its shape or its layout")
    if all(area.width == static(columns) for area in areas):
        rows, columns = 1, integer(rows * columns)
    return [replace(area, rows=rows, columns=columns) for area in areas]


def fold(trips: Int, initial: Sequence[AnyValue], body: Callable[..., Sequence[AnyValue]]) -> Sequence[AnyValue]:
    """A loop whose body takes the trip and the values so far, and gives the next."""
    if static(trips) == 1:
        return body(0, *initial)
    with inside(new_block()) as block:
        trip = block.add_argument(Scalar(INT64))
        block.yields += body(trip, *(block.add_argument(type(value)(value.dtype)) for value in initial))
    results = [type(value)(value.dtype) for value in initial]
    emit_regions("scf.for", [i64(0), i64(trips), i64(1), *initial], results, block)
    return results


@contextmanager
def repeated(trips: Int) -> Iterator[Int]:
    if static(trips) == 1:
        yield 0
        return
    with inside(new_block()) as block:
        yield block.add_argument(Scalar(INT64))
    emit_regions("scf.for", [i64(0), i64(trips), i64(1)], [], block)


def vectors_in(columns: Int, slot: DataType) -> Int:
    return ceil_div(columns, lanes_of(slot))


def vector_at(trip: Int, columns: Int, slot: DataType) -> tuple[Int, Mask]:
    """The first column, and the lanes that lie in the row."""
    column = integer(trip * lanes_of(slot))
    return column, counted_mask(slot, columns - column)


@contextmanager
def along_row(columns: Int, slot: DataType) -> Iterator[tuple[Int, Mask]]:
    with repeated(vectors_in(columns, slot)) as trip:
        yield vector_at(trip, columns, slot)


@contextmanager
def each_vector(area: Area, slot: DataType | None = None) -> Iterator[tuple[Int, Int, Mask]]:
    """A vector function over the area: the row, the first column and the mask."""
    with vector_function(), repeated(area.rows) as row, along_row(area.columns, slot or area.dtype) as (column, mask):
        yield row, column, mask


def row_value(tile: Tile, row: Int) -> Vector:
    return load_repeated(row_major(tile).at(row) if tile.format.rows > 1 else area_of(tile).at(0, row), tile.dtype)


def valid_lanes(area: Area, row: Int, column: Int) -> Mask:
    return clamped_mask(area.dtype, select(compare("lt", row, area.rows), area.columns - column, 0))
