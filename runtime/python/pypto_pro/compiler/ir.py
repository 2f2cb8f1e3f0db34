"""The tree of SSA operations that becomes `.pto` text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .._dtypes import BOOL, UINT8, DataType

VECTOR_BYTES = 256
BLOCK_BYTES = 32


class Frame(NamedTuple):
    function: str
    file: str
    line: int
    column: int


class Place(NamedTuple):
    frames: tuple[Frame, ...]
    """From the innermost call outwards."""
    called: str = ""
    """Such as `pl.add`."""


def stored_name(dtype: DataType) -> str:
    """Of a lane or an element in memory."""
    if dtype.width == 4 and dtype.pto.startswith("f4"):
        return dtype.pto + "x2"
    return UINT8.pto if dtype is BOOL or dtype.width == 4 else dtype.pto


class Value:
    """Something that exists only as the kernel runs."""

    def __init__(self, dtype: DataType, name: str = "") -> None:
        self.dtype = dtype
        self.name = name
        self.block: Block | None = None

    @property
    def type(self) -> str:
        return self.dtype.pto


class Vector(Value):
    @property
    def type(self) -> str:
        if self.dtype.pto == "i4":
            return f"!pto.vreg<{2 * VECTOR_BYTES}xi4>"
        return f"!pto.vreg<{VECTOR_BYTES // self.dtype.size}x{stored_name(self.dtype)}>"


class Mask(Value):
    @property
    def type(self) -> str:
        return f"!pto.mask<b{8 * min(self.dtype.size, 4)}>"


class Align(Value):
    @property
    def type(self) -> str:
        return "!pto.align"


class GmPointer(Value):
    @property
    def type(self) -> str:
        return f"!pto.ptr<{stored_name(self.dtype)}, gm>"


class UbPointer(Value):
    @property
    def type(self) -> str:
        return f"!pto.ptr<{stored_name(self.dtype)}, ub>"


AnyValue = TypeVar("AnyValue", bound=Value)


@dataclass(eq=False)
class Block:
    parent: Block | None
    arguments: list[Value] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)
    yields: list[Value] = field(default_factory=list)
    computed: dict[tuple[object, ...], Value] = field(default_factory=dict)

    def add_argument(self, value: AnyValue) -> AnyValue:
        value.block = self
        self.arguments.append(value)
        return value


@dataclass(eq=False)
class Operation:
    """For the operations with regions, `text` is the name alone, and:

    - `scf.for` has the operands start, stop and step, and the argument counter, ahead of those that it carries;
    - the first region of `scf.while` yields its condition ahead of those.
    """

    text: str
    """With `{0}` and so on for the operands."""
    operands: list[Value]
    results: list[Value]
    place: Place
    is_pure: bool = False
    regions: list[Block] = field(default_factory=list)


class Builder:
    def __init__(self, place: Place) -> None:
        self.entry = Block(None)
        self.block = self.entry
        self.place = place
        self.vector_function: Block | None = None
        self.counters: list[Value] = []
        """Of the loops that are open, from the outermost."""

    def append(self, operation: Operation) -> None:
        for result in operation.results:
            result.block = self.block
        self.block.operations.append(operation)


_builder: ContextVar[Builder] = ContextVar("builder")


def builder() -> Builder:
    return _builder.get()


@contextmanager
def building(place: Place) -> Iterator[Builder]:
    token = _builder.set(Builder(place))
    try:
        yield builder()
    finally:
        _builder.reset(token)


@contextmanager
def inside(block: Block) -> Iterator[Block]:
    """What is emitted goes to the block's end. In an outer block, that is ahead of the region being built."""
    current = builder()
    outer, current.block = current.block, block
    try:
        yield block
    finally:
        current.block = outer


def new_block() -> Block:
    return Block(builder().block)


def _with_operands(text: str, operands: Sequence[Value]) -> str:
    """`*` stands for all the operands, and a bare name is followed by them."""
    listed = ", ".join(f"{{{at}}}" for at in range(len(operands)))
    return text.replace(" *", f" {listed}") if " " in text else f"{text} {listed}".strip()


def emit(text: str, *operands: Value, results: Sequence[Value] = ()) -> None:
    builder().append(Operation(_with_operands(text, operands), list(operands), list(results), builder().place))


def produce(result: AnyValue, text: str, *operands: Value) -> AnyValue:
    """An instruction that stays, whether or not its result is used."""
    emit(text, *operands, results=[result])
    return result


def compute(result: AnyValue, text: str, *operands: Value) -> AnyValue:
    """An operation with no effect. An equal one that has been emitted serves in its place."""
    current = builder()
    key = (text, type(result), result.dtype, *operands)
    block: Block | None = current.block
    while block is not None:
        known = block.computed.get(key)
        if isinstance(known, type(result)):
            return known
        block = block.parent
    current.append(Operation(_with_operands(text, operands), list(operands), [result], current.place, is_pure=True))
    # Each stream needs a state of its own.
    if not isinstance(result, Align):
        current.block.computed[key] = result
    return result


def emit_regions(name: str, operands: Sequence[Value], results: Sequence[Value], *regions: Block) -> None:
    builder().append(Operation(name, list(operands), list(results), builder().place, True, list(regions)))


@contextmanager
def vector_function() -> Iterator[None]:
    current = builder()
    place = current.place
    with inside(new_block()) as current.vector_function:
        yield
    body, current.vector_function = current.vector_function, None
    current.append(Operation("pto.vecscope", [], [], place, True, [body]))
