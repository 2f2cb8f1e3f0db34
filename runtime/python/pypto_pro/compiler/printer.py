"""The tree as `.pto` text, with a `loc(...)` for each operation."""

import itertools
import re
from collections.abc import Sequence

from .ir import Block, Operation, Place, Value


def quoted(text: str) -> str:
    data = text.encode(errors="surrogateescape")
    return (
        '"' + "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in data) + '"'
    )


def _identifier(name: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)


def _types(values: Sequence[Value]) -> str:
    return ", ".join(value.type for value in values)


class _Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.places: dict[Place, int] = {}
        self._names: dict[Value, str] = {}
        self._taken: set[str] = set()
        self._numbers = itertools.count()

    def name(self, value: Value) -> str:
        if value not in self._names:
            name = _identifier(value.name) or str(next(self._numbers))
            while name in self._taken:
                name = f"{_identifier(value.name)}_{next(self._numbers)}"
            self._taken.add(name)
            self._names[value] = f"%{name}"
        return self._names[value]

    def names(self, values: Sequence[Value]) -> str:
        return ", ".join(map(self.name, values))

    def typed(self, values: Sequence[Value]) -> str:
        return ", ".join(f"{self.name(value)}: {value.type}" for value in values)

    def bindings(self, arguments: Sequence[Value], values: Sequence[Value]) -> str:
        return ", ".join(
            f"{self.name(name)} = {self.name(value)}" for name, value in zip(arguments, values, strict=True)
        )

    def location(self, place: Place) -> str:
        return f"loc(#loc{self.places.setdefault(place, len(self.places))})"

    def block(self, block: Block, indent: str) -> None:
        for operation in block.operations:
            start = indent + (f"{self.names(operation.results)} = " if operation.results else "")
            if operation.regions:
                self._regions(operation, start, indent)
                self.lines.append(f"{indent}}} {self.location(operation.place)}")
                continue
            text = operation.text.format(*map(self.name, operation.operands))
            results = f" -> {_types(operation.results)}" if operation.results and " : " not in text else ""
            self.lines.append(f"{start}{text}{results} {self.location(operation.place)}")

    def _region(self, head: str, block: Block, indent: str, place: Place, ending: str = "") -> None:
        self.lines.append(head)
        self.block(block, indent + "  ")
        ending = ending or (f"scf.yield {self.names(block.yields)}" if block.yields else "")
        if ending:
            self.lines.append(f"{indent}  {ending} {self.location(place)}")

    def _regions(self, operation: Operation, start: str, indent: str) -> None:
        first, last, operands, place = operation.regions[0], operation.regions[-1], operation.operands, operation.place
        types = f"({_types(operation.results)})"
        results = f" -> {types}" if operation.results else ""
        if operation.text == "scf.for":
            head = "scf.for {} = {} to {} step {}".format(*map(self.name, [first.arguments[0], *operands[:3]]))
            carried = f" iter_args({self.bindings(first.arguments[1:], operands[3:])})" if results else ""
            self._region(f"{start}{head}{carried}{results} {{", first, indent, place)
        elif operation.text == "scf.if":
            self._region(f"{start}scf.if {self.name(operands[0])}{results} {{", first, indent, place)
            if last.operations or results:
                self._region(f"{indent}}} else {{", last, indent, place)
        elif operation.text == "scf.while":
            head = f"{start}scf.while ({self.bindings(first.arguments, operands)}) : {types} -> {types} {{"
            condition = f"scf.condition({self.name(first.yields[0])}) {self.names(first.yields[1:])}"
            self._region(head, first, indent, place, condition.strip())
            label = f"\n{indent}^bb0({self.typed(last.arguments)}):" if results else ""
            self._region(f"{indent}}} do {{{label}", last, indent, place)
        else:
            self._region(f"{start}{operation.text} {{", first, indent, place)


def _location_text(place: Place) -> str:
    calls = [f"{quoted(frame.function)}({quoted(frame.file)}:{frame.line}:{frame.column})" for frame in place.frames]
    text = calls.pop()
    for call in reversed([quoted(place.called), *calls] if place.called else calls):
        text = f"callsite({call} at {text})"
    return text


def print_kernel(name: str, entry: Block, place: Place) -> str:
    printer = _Printer()
    printer.lines.append(
        f"func.func @{_identifier(name)}({printer.typed(entry.arguments)}) attributes {{pto.aicore}} {{"
    )
    printer.block(entry, "  ")
    printer.lines += [f"  return {printer.location(place)}", f"}} {printer.location(place)}"]
    printer.lines += [f"#loc{number} = loc({_location_text(one)})" for one, number in printer.places.items()]
    return "\n".join(printer.lines) + "\n"
