"""`auto_mutex`: an operation holds the mutexes of its tiles on its pipe."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .ir import emit
from .scalars import Int, compare, i64, select
from .state import state
from .values import NO_MUTEX, Object, OneOf, Record, Tile, TileGroup


def _mutexes_in(value: Object) -> Iterator[OneOf]:
    if isinstance(value, Tile):
        yield from value.mutexes
    parts = value.values if isinstance(value, Record) else value.tiles if isinstance(value, TileGroup) else value
    if isinstance(parts, tuple):
        for part in parts:
            yield from _mutexes_in(part)


def _emit_each(name: str, pipe: str, wanted: Iterable[tuple[OneOf, Int]]) -> None:
    for mutex, is_needed in wanted:
        state().branch(is_needed, lambda: emit(f'{name} "PIPE_{pipe}", *', i64(mutex.number)), lambda: None)  # noqa: B023


@contextmanager
def holding(arguments: Iterable[Object], pipe: str) -> Iterator[None]:
    """Two tiles may turn out to have the same mutex, which is then taken once."""
    mutexes = list(dict.fromkeys(_mutexes_in(tuple(arguments)))) if pipe and state().auto_mutex else []
    wanted = []
    for at, mutex in enumerate(mutexes):
        is_needed: Int = True
        for other in [OneOf.just(NO_MUTEX), *mutexes[:at]]:
            if other.candidates & mutex.candidates:
                is_needed = select(is_needed, compare("ne", mutex.number, other.number), False)
        wanted.append((mutex, is_needed))
    _emit_each("pto.get_buf", pipe, wanted)
    yield
    _emit_each("pto.rls_buf", pipe, wanted)
