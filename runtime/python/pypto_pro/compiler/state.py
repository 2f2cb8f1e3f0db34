"""Variables and cells at one point of a kernel, and how branches and loops turn their changes into SSA values."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from .._dtypes import BOOL, INT64
from .ir import Block, Value, builder, emit_regions, inside, new_block
from .scalars import Int, Scalar, compare, convert, i64, static
from .values import (
    UNDEFINED,
    Conflict,
    Hole,
    Object,
    OneOf,
    choose,
    either,
    filled,
    has_hole,
    hole_for,
    is_same,
    select_leaf,
    usable,
    zip_values,
)

Store = dict[Hashable, Object]

_CHOSEN = "the value of a branch"
# A branch of no more than this, which cannot fault, becomes selects.
_MOST_SPECULATED = 4
_MAY_FAULT = ("arith.div", "arith.rem", "scf.", "pto.")


class State:
    def __init__(self) -> None:
        self.store: Store = {}
        self.defaults: dict[Hashable, Value] = {}
        """For a key that was not set. It lives as long as the block of this value."""
        self.targets: Sequence[Object] = ()
        """What the names that the current call is assigned to hold so far."""
        self.first_argument: ast.expr | None = None
        """Of the current call, as it is written."""
        self.steps = 0
        """The statements and expressions evaluated so far."""
        self.auto_mutex = True
        self.uses_ctrl = False
        self.file_texts: dict[str, set[str]] = {}
        """By file name, the texts that the kernel's functions were read from."""
        self._cells = 0
        self._latest: dict[OneOf, Object] = {}

    def get(self, key: Hashable, store: Store | None = None) -> Object:
        return (self.store if store is None else store).get(key, self.defaults.get(key, UNDEFINED))

    def new_cell(self, value: Object) -> OneOf:
        self._cells += 1
        self.store[self._cells] = value
        self._latest = {}
        return OneOf.just(self._cells)

    def read(self, cell: OneOf, part: Callable[[Object], Object] = lambda value: value) -> Object:
        if cell in self._latest:
            return part(self._latest[cell])
        return usable(choose(cell.number, {at: part(self._content(at)) for at in self._candidates(cell)}), "this")

    def update(self, cell: OneOf, change: Callable[[Object], Object]) -> None:
        candidates = self._candidates(cell)
        for at in candidates:
            is_chosen = len(candidates) == 1 or compare("eq", cell.number, at)
            self.store[at] = either(is_chosen, change(self._content(at)), self.store[at])
        self._latest = {other: value for other, value in self._latest.items() if not other.candidates & cell.candidates}

    def write(self, cell: OneOf, value: Object) -> None:
        self.update(cell, lambda _: value)
        self._latest[cell] = value

    def _content(self, number: int) -> Object:
        return usable(self.store[number], "this")

    @staticmethod
    def _candidates(cell: OneOf) -> list[int]:
        return sorted(cell.candidates) if static(cell.number) is None else [static(cell.number)]

    def _run(self, block: Block, store: Store, code: Callable[[], Object]) -> Store:
        self.store = dict(store)
        with inside(block):
            self.store[_CHOSEN] = code()
        return {
            key: value
            for key, value in self.store.items()
            if key not in self.defaults or self.defaults[key].block is not block
        }

    def _zip(self, stores: Sequence[Store], combine: Callable[[Sequence[Object]], Object]) -> Store:
        keys = dict.fromkeys(key for store in stores for key in store)
        return {key: zip_values([self.get(key, store) for store in stores], combine) for key in keys}

    def branch(self, condition: Int, then: Callable[[], Object], otherwise: Callable[[], Object]) -> Object:
        """Gives what the side that runs gives."""
        if static(condition) is not None:
            return then() if static(condition) else otherwise()
        before, latest = self.store, self._latest
        blocks = [new_block(), new_block()]
        stores, still_latest = [], latest.items()
        for block, code in zip(blocks, (then, otherwise), strict=True):
            self._latest = dict(latest)
            stores.append(self._run(block, before, code))
            still_latest = {cell: value for cell, value in still_latest if self._latest.get(cell) is value}.items()
        self._latest = dict(still_latest)
        operations = [operation for block in blocks for operation in block.operations]
        if len(operations) <= _MOST_SPECULATED and all(
            operation.is_pure and not operation.text.startswith(_MAY_FAULT) for operation in operations
        ):
            for operation in operations:
                builder().append(operation)
            self.store = self._zip(stores, lambda leaves: select_leaf(condition, *leaves))
            return self.store.pop(_CHOSEN)
        results: list[Value] = []

        def merge(leaves: Sequence[Object]) -> Object:
            hole = hole_for(leaves)
            if isinstance(hole, Conflict):
                return hole
            for block, leaf in zip(blocks, leaves, strict=True):
                with inside(block):
                    block.yields.append(filled(hole, leaf))
            results.append(hole.new())
            return results[-1]

        self.store = self._zip(stores, merge)
        emit_regions("scf.if", [convert(condition, BOOL)], results, *blocks)
        return self.store.pop(_CHOSEN)

    def _instance(self, pattern: Store, make: Callable[[Value], Value]) -> Store:
        """The pattern with a new value in each hole."""

        def fill(leaves: Sequence[Object]) -> Object:
            return make(leaves[0].new()) if isinstance(leaves[0], Hole) else leaves[0]

        return {
            key: zip_values([value, UNDEFINED], fill) if has_hole(value) else value for key, value in pattern.items()
        }

    def _leaves(self, pattern: Store, store: Store) -> list[Value]:
        """What the store has in each hole of the pattern."""
        found: list[Value] = []

        def collect(leaves: Sequence[Object]) -> Object:
            if isinstance(leaves[0], Hole):
                found.append(filled(*leaves))
            return leaves[0]

        for key, value in pattern.items():
            if has_hole(value):
                zip_values([value, self.get(key, store)], collect)
        return found

    def _loop(self, changing: Sequence[Hashable], parts: Sequence[Callable[[Block], Object]]) -> _Loop:
        """Builds the regions again and again, until the values that change from trip to trip are known."""
        before, cells = self.store, self._cells
        pattern = dict(before)
        for key in changing:
            if isinstance(before.get(key), int | float | Value):
                pattern[key] = hole_for([before[key]])
        while True:
            self._cells = cells
            blocks, ends = [], []
            widened = pattern
            for part in parts:
                self._latest = {}
                block = new_block()
                ends.append(self._run(block, self._instance(pattern, block.add_argument), lambda: part(block)))  # noqa: B023
                blocks.append(block)
                if (first := ends[-1].pop(_CHOSEN)) is not None:
                    block.yields.append(first)
                widened = self._zip([widened, ends[-1]], hole_for)
            if all(key in pattern and is_same(value, pattern[key]) for key, value in widened.items()):
                break
            pattern = widened
        for block, end in zip(blocks, ends, strict=True):
            with inside(block):
                block.yields += self._leaves(pattern, end)
        results: list[Value] = []
        initial = self._leaves(pattern, before)
        self.store = self._instance(pattern, lambda value: _appended(results, value))
        self._latest = {}
        return initial, results, blocks

    def counted_loop(self, bounds: Sequence[Int], changing: Sequence[Hashable], body: Callable[[Scalar], None]) -> None:
        """`changing` are variables that the body may set. It finds the others itself."""

        def trip(block: Block) -> None:
            counter = Scalar(INT64)
            counter.block = block
            block.arguments.insert(0, counter)
            builder().counters.append(counter)
            body(counter)
            builder().counters.pop()

        initial, results, blocks = self._loop(changing, [trip])
        emit_regions("scf.for", [*map(i64, bounds), *initial], results, *blocks)

    def conditional_loop(self, test: Callable[[], Int], changing: Sequence[Hashable], body: Callable[[], None]) -> None:
        initial, results, blocks = self._loop(changing, [lambda _: convert(test(), BOOL), lambda _: body()])
        emit_regions("scf.while", initial, results, *blocks)


_Loop = tuple[list[Value], list[Value], list[Block]]


def _appended(values: list[Value], value: Value) -> Value:
    values.append(value)
    return value


_state: ContextVar[State] = ContextVar("state")


def state() -> State:
    return _state.get()


@contextmanager
def new_state() -> Iterator[State]:
    token = _state.set(State())
    try:
        yield state()
    finally:
        _state.reset(token)
