"""The `vf` calls that load and store."""

import dataclasses
from collections.abc import Sequence

from .._dtypes import FP32, UINT8, DataType, integer_type
from .._enums import DataCopyMode, LoadDist, MemBarMode, StoreDist
from .._errors import InvalidArgument, InvalidOperation, InvalidType
from ..compiler.access import linear_offset
from ..compiler.ir import VECTOR_BYTES, Align, Mask, UbPointer, Value, Vector, builder, compute, emit, inside, produce
from ..compiler.scalars import Int, Scalar, i64, integer
from ..compiler.state import state
from ..compiler.values import AddressRegister, Object, Stream, Tile, describe, retyped
from . import lanes
from .lanes import ub
from .registers import assigned, vf

Offset = Int | tuple[Int, ...] | AddressRegister


def _cursor_key(tile: Tile) -> tuple[str, Int]:
    """`post_update` advances a pointer that the function keeps for each tile, apart from the tile's own address."""
    key = ("cursor", tile.address)
    if key not in state().defaults:
        body = builder().vector_function
        assert body is not None
        block = tile.address.block if isinstance(tile.address, Scalar) else None
        outer = block
        while outer is not None and outer is not body:
            outer = outer.parent
        with inside(block if block is not None and outer is body else body) as home:
            start = UbPointer(tile.dtype)
            emit("pto.castptr", i64(tile.address), results=[start])
            home.operations[-1].is_pure = True
        state().defaults[key] = start
    return key


def _cursor(tile: Tile, dtype: DataType) -> UbPointer:
    pointer: UbPointer = state().get(_cursor_key(tile))
    return retyped(pointer, dtype)


def _access(
    text: str, tile: Tile, dtype: DataType, advances: bool, *operands: Object, results: Sequence[Value] = ()
) -> None:
    """The tile among the operands stands for its pointer, as one to `dtype`."""
    pointer = _cursor(tile, dtype) if advances else ub(tile.address, dtype)
    moved = [UbPointer(dtype)] if advances else []
    emit(text, *(pointer if one is tile else one for one in operands), results=[*results, *moved])
    if advances:
        state().store[_cursor_key(tile)] = retyped(moved[0], tile.dtype)


def _bytes_of(offset: Offset | None, tile: Tile) -> Scalar:
    if isinstance(offset, AddressRegister):
        return i64(offset.bytes)
    elements = linear_offset(tile, offset) if isinstance(offset, tuple) else 0 if offset is None else integer(offset)
    return i64(elements * tile.dtype.size)


def _is_by_blocks(mode: DataCopyMode | None) -> bool:
    return mode not in (None, DataCopyMode.NORM)


def _dist(name: str) -> str:
    return f'{{{{dist = "{name}"}}}}'


def _load_dist(dist: LoadDist, dtype: DataType) -> str:
    if dist.name in ("BRC", "US", "DS", "UNPK", "E2B"):
        return dist.name if dist.name == "BRC" and dtype.size == 8 else f"{dist.name}_{lanes.suffix(dtype)}"
    return "BRC_BLK" if dist is LoadDist.BLK else dist.name


@vf("load_align", src="tile")
def load_align(
    tile: Tile,
    offset: Offset | Mask | None = None,
    *,
    dtype: DataType | None = None,
    dist: LoadDist | None = None,
    data_copy_mode: DataCopyMode | None = None,
    block_stride: Int = 1,
    repeat_stride: Int = 0,
    post_update: bool = False,
) -> Value | tuple[Value, ...]:
    old, dist = assigned(), dist or LoadDist.NORM
    own = dtype or (old.dtype if isinstance(old, Vector | Mask) else tile.dtype)
    results: list[Value] = [Vector(own)]
    if _is_by_blocks(data_copy_mode) or isinstance(offset, Mask):
        if not _is_by_blocks(data_copy_mode) or not isinstance(offset, Mask):
            raise InvalidArgument("a mask stands in place of the offset if and only if whole blocks are loaded")
        strides = i64(block_stride), i64(repeat_stride if post_update else 0)
        _access("pto.vsldb", tile, own, post_update, tile, *strides, retyped(offset, own), results=results)
        return results[0]
    if isinstance(old, Mask):
        results, text = [Mask(own)], f'pto.plds {{0}}[{{1}}], "{dist.name}"'
    elif dist.name.startswith("DINTLV") or len(state().targets) == 2:
        name = f"DINTLV_{lanes.suffix(own)}" if dist is LoadDist.NORM else dist.name
        results, text = [Vector(own), Vector(own)], f'pto.vldsx2 {{0}}[{{1}}], "{name}"'
    else:
        text = f"pto.vlds {{0}}[{{1}}] {_dist(_load_dist(dist, own))}"
    _access(text, tile, UINT8, post_update, tile, _bytes_of(offset, tile), results=results)
    return results[0] if len(results) == 1 else tuple(results)


def _store_dist(dist: StoreDist, dtype: DataType) -> str:
    name = dist.name.replace("FIRST_ELEMENT", "1PT").replace("PACK", "PK")
    if name == "PK":
        return f"PK_B{8 * max(dtype.size, 2)}"
    return "PK4_B32" if name == "PK4" else f"INTLV_{lanes.suffix(dtype)}" if name == "INTLV" else name


@vf("store_align")
def store_align(
    tile: Tile,
    src: Vector | Mask,
    *more: Vector | Mask | Offset | None,
    mask: Mask | None = None,
    offset: Offset | None = None,
    dist: StoreDist | None = None,
    data_copy_mode: DataCopyMode | None = None,
    block_stride: Int = 1,
    repeat_stride: Int = 0,
    post_update: bool = False,
) -> None:
    """After the register come a second one to interleave, the mask, and the offset or the two strides."""
    registers = [src, *(one for one in more if isinstance(one, Vector))]
    mask = next((one for one in more if isinstance(one, Mask)), mask)
    numbers: list[Object] = [one for one in more if not isinstance(one, Vector | Mask | None)]
    step, dist = _bytes_of(numbers[0] if numbers else offset, tile), dist or StoreDist.NORM
    if isinstance(src, Mask):
        return _access(
            f'pto.psts {{0}}, {{1}}[{{2}}], "{dist.name.replace("PACK", "PK")}"',
            tile,
            UINT8,
            post_update,
            src,
            tile,
            step,
        )
    if mask is None:
        raise InvalidArgument("it needs a mask to store a register")
    if dist.name.startswith("INTLV") != (len(registers) == 2):
        raise InvalidArgument("two registers and a dist of INTLV go together")
    if _is_by_blocks(data_copy_mode):
        block_stride, repeat_stride = numbers + [block_stride, repeat_stride][len(numbers) :]
        strides = i64(block_stride), i64(repeat_stride if post_update else 0)
        return _access("pto.vsstb", tile, src.dtype, post_update, src, tile, *strides, retyped(mask, src.dtype))
    name = _store_dist(dist, src.dtype)
    text = (
        f'pto.vstsx2 {{0}}, {{1}}, {{2}}[{{3}}], "{name}", {{4}}'
        if len(registers) == 2
        else f"pto.vsts {{0}}, {{1}}[{{2}}], {{3}} {_dist(name)}"
    )
    return _access(text, tile, UINT8, post_update, *registers, tile, step, retyped(mask, src.dtype))


@vf("create_addr_reg")
def create_addr_reg(*numbers: Int, dtype: DataType | None = None, **named: Int) -> AddressRegister:
    """Pairs of an index and its stride, or only the strides of the innermost loops, from the outermost of those."""
    given = [*numbers, *(named[name] for name in sorted(named, key=lambda name: name[::-1]))]
    counters: list[Object] = builder().counters
    is_paired = len(given) % 2 == 0 and (any(one in counters for one in given[::2]) or len(given) > len(counters))
    if not is_paired and not 0 < len(given) <= len(counters):
        raise InvalidOperation(f"{len(given)} strides need as many loops around them")
    indices, strides = (given[::2], given[1::2]) if is_paired else (counters[-len(given) :], given)
    elements = sum(integer(index) * integer(stride) for index, stride in zip(indices, strides, strict=True))
    return AddressRegister(integer(elements * (dtype or FP32).size))


def _new_stream() -> Stream:
    return Stream(state().new_cell(compute(Align(UINT8), "pto.init_align")))


vf("load_unalign_init")(_new_stream)
vf("unalign_reg_for_store")(_new_stream)


def _in_either_order(first: Stream | Tile, second: Stream | Tile) -> tuple[Stream, Tile]:
    if isinstance(first, Stream) and isinstance(second, Tile):
        return first, second
    if isinstance(first, Tile) and isinstance(second, Stream):
        return second, first
    raise InvalidType(f"it needs an unaligned register and a tile, not {describe(first)} and {describe(second)}")


def _displaced(tile: Tile, offset: AddressRegister) -> Tile:
    return dataclasses.replace(tile, address=integer(tile.address + offset.bytes))


@vf("load_unalign_pre")
def load_unalign_pre(align_reg: Stream, tile: Tile, offset: AddressRegister | None = None) -> None:
    start = tile if offset is None else _displaced(tile, offset)
    state().write(align_reg.cell, produce(Align(UINT8), "pto.vldas", ub(start.address, tile.dtype)))


@vf("load_unalign")
def load_unalign(
    align_reg: Stream | Tile,
    tile: Tile | Stream,
    stride: Int | AddressRegister | None = None,
    post_update: bool = False,
    dtype: DataType | None = None,
) -> Vector:
    """A stride counts elements, and always advances the tile's pointer."""
    stream, source = _in_either_order(align_reg, tile)
    if isinstance(stride, AddressRegister):
        source, stride = _displaced(source, stride), None
    value, after = Vector(dtype or source.dtype), Align(UINT8)
    step = [] if stride is None else [i64(stride)]
    _access(
        "pto.vldus", source, value.dtype, bool(step), source, state().read(stream.cell), *step, results=[value, after]
    )
    state().write(stream.cell, after)
    return value


@vf("load")
def load(
    tile: Tile,
    stride: Int | None = None,
    post_update: bool = False,
    repeat_stride: Int | None = None,
    count: Int | None = None,
    dtype: DataType | None = None,
) -> Vector:
    start = ub(tile.address, tile.dtype) if stride is None else _cursor(tile, tile.dtype)
    return load_unalign(Stream(state().new_cell(produce(Align(UINT8), "pto.vldas", start))), tile, stride, dtype=dtype)


@vf("squeeze_store_unalign")
def squeeze_store_unalign(tile: Tile, src: Vector, align_reg: Stream) -> None:
    operands = state().read(align_reg.cell), src, _cursor(tile, src.dtype)
    state().write(align_reg.cell, produce(Align(UINT8), 'pto.vstur *, "POST_UPDATE"', *operands))


@vf("store_unalign")
def store_unalign(
    tile: Tile,
    src: Vector | Mask,
    align_reg: Stream,
    stride: Int | AddressRegister | None = None,
    post_update: bool = False,
) -> None:
    before, after = state().read(align_reg.cell), Align(UINT8)
    if isinstance(src, Mask):
        unit = integer_type(min(max(src.dtype.size, 2), 4))
        _access("pto.pstu", tile, unit, True, before, retyped(src, unit), tile, results=[after])
    elif stride is None:
        return squeeze_store_unalign(tile, src, align_reg)
    elif isinstance(stride, AddressRegister):
        at = ub(_displaced(tile, stride).address, src.dtype)
        emit("pto.vstus", before, i64(lanes.lanes_of(src.dtype)), src, at, results=[after])
    elif post_update:
        _access("pto.vstus", tile, src.dtype, True, before, i64(stride), src, tile, results=[after])
    else:
        emit("pto.vstus", before, i64(stride), src, _cursor(tile, src.dtype), results=[after])
    return state().write(align_reg.cell, after)


@vf("squeeze_store_unalign_post")
def squeeze_store_unalign_post(tile: Tile, align_reg: Stream) -> None:
    store_unalign_post(tile, align_reg)


@vf("store_unalign_post")
def store_unalign_post(
    tile: Tile, align_reg: Stream, stride: Int | AddressRegister | None = None, post_update: bool = False
) -> None:
    before = state().read(align_reg.cell)
    if stride is None:
        emit("pto.vstar", before, _cursor(tile, tile.dtype))
    elif isinstance(stride, AddressRegister):
        emit("pto.vstas", before, ub(_displaced(tile, stride).address + VECTOR_BYTES, tile.dtype), i64(0))
    elif post_update:
        _access("pto.vstas", tile, tile.dtype, True, before, tile, i64(stride))
    else:
        emit("pto.vstas", before, _cursor(tile, tile.dtype), i64(stride))
    state().write(align_reg.cell, compute(Align(UINT8), "pto.init_align"))


@vf("store")
def store(
    tile: Tile, src: Vector, count: Int | None = None, post_update: bool = False, repeat_stride: Int | None = None
) -> None:
    """As the vendor's compiler has it, the tile's pointer always advances."""
    stream = _new_stream()
    store_unalign(tile, src, stream, lanes.lanes_of(src.dtype) if count is None else count, True)
    store_unalign_post(tile, stream, 0, True)


def _as_indices(index: Vector) -> Vector:
    return retyped(index, lanes.unsigned(index.dtype))


@vf("gather")
def gather(
    src: Tile | Vector,
    index: Vector,
    mask: Mask | None = None,
    data_copy_mode: DataCopyMode | None = None,
    dtype: DataType | None = None,
) -> Vector:
    if isinstance(src, Vector):
        return produce(Vector(dtype or src.dtype), "pto.vselr", retyped(src, dtype or src.dtype), _as_indices(index))
    if mask is None:
        raise InvalidArgument("it needs a mask to gather from a tile")
    by_blocks = _is_by_blocks(data_copy_mode)
    name = (
        "pto.vgatherb"
        if by_blocks
        else "pto.vgather2_bc"
        if index.dtype.size == 4 and src.dtype.size < 4
        else "pto.vgather2"
    )
    value = produce(Vector(src.dtype), name, ub(src.address, src.dtype), _as_indices(index), mask)
    return retyped(
        value, dtype or (integer_type(2, src.dtype.signed) if src.dtype.size == 1 and not by_blocks else src.dtype)
    )


@vf("scatter")
def scatter(tile: Tile, src: Vector, index: Vector, mask: Mask) -> None:
    emit("pto.vscatter", src, ub(tile.address, src.dtype), _as_indices(index), mask)


@vf("mem_bar")
def mem_bar(mode: MemBarMode | None = None) -> None:
    emit(f'pto.mem_bar "{(mode or MemBarMode.VST_VLD).name}"')


@vf("clear_spr")
def clear_spr() -> None:
    emit('pto.sprclr "AR"')
