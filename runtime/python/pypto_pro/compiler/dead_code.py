"""Drops what nothing uses. A loop or a branch carries every variable that it changes, and most are never read."""

from collections.abc import Iterator

from .ir import Block, Operation, Value

# How many of the operands, and of each region's arguments and yields, come ahead of those that are carried.
_LEADING = {"scf.if": (1, [(0, 0), (0, 0)]), "scf.for": (3, [(1, 0)]), "scf.while": (0, [(0, 1), (0, 0)])}


def _carried(operation: Operation) -> Iterator[tuple[list[Value], int, bool]]:
    """Each list with one value for each result: where those start in it, and whether it defines them."""
    operands, regions = _LEADING[operation.text]
    is_loop = operation.text != "scf.if"
    yield operation.results, 0, True
    if is_loop:
        yield operation.operands, operands, False
    for region, (arguments, yields) in zip(operation.regions, regions, strict=True):
        if is_loop:
            yield region.arguments, arguments, True
        yield region.yields, yields, False


class _Liveness:
    def __init__(self, entry: Block) -> None:
        self._needs: dict[object, list[object]] = {}
        pending = list(self._scan(entry, None))
        self.live: set[object] = set()
        while pending:
            item = pending.pop()
            if item not in self.live:
                self.live.add(item)
                pending += self._needs.get(item, [])

    def _scan(self, block: Block, owner: Operation | None) -> Iterator[object]:
        """Notes what each value and operation needs, and gives the operations that have an effect."""
        for operation in block.operations:
            needs: list[object] = [owner, *operation.operands]
            for result in operation.results:
                self._needs[result] = [operation]
            if operation.text in _LEADING:
                needs[1 + _LEADING[operation.text][0] :] = []
                self._link_carried(operation)
            if operation.text == "scf.while":
                needs.append(operation.regions[0].yields[0])
            self._needs[operation] = needs
            # A loop that never ends has an effect too.
            if not operation.is_pure or operation.text == "scf.while":
                yield operation
            for region in operation.regions:
                yield from self._scan(region, operation)

    def _link_carried(self, operation: Operation) -> None:
        lists = list(_carried(operation))
        for at in range(len(operation.results)):
            same: list[object] = [operation, *(values[start + at] for values, start, _ in lists)]
            for values, start, defines in lists:
                if defines:
                    self._needs[values[start + at]] = same


def _sweep(block: Block, live: set[object]) -> None:
    block.operations = [operation for operation in block.operations if operation in live]
    for operation in block.operations:
        if operation.text in _LEADING:
            kept = [result in live for result in operation.results]
            for values, start, _ in list(_carried(operation)):
                values[start:] = [value for value, stays in zip(values[start:], kept, strict=True) if stays]
        for region in operation.regions:
            _sweep(region, live)


def remove_dead_code(entry: Block) -> None:
    _sweep(entry, _Liveness(entry).live)
