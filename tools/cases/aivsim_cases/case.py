"""What one row says, matched with the operator's parameters."""

import math
import sys
from dataclasses import dataclass
from typing import Any, Callable, Optional

from .errors import InvalidRow
from .table import Cells, value_of

Shape = tuple[int, ...]

MOST_DIMENSIONS = 25

TYPE_SYNONYMS = {
    "float": "float32",
    "fp32": "float32",
    "fp16": "float16",
    "half": "float16",
    "bf16": "bfloat16",
    "double": "float64",
    "fp64": "float64",
}


@dataclass
class Tensor:
    name: str
    type: str
    shape: Shape
    origin_shape: Shape
    format: str
    origin_format: str
    # Of an input: the least and the greatest value, and any that must occur.
    values: tuple[Any, ...] = ()
    # Of an output: each element's relative and absolute tolerance, and the share that may exceed them.
    relative: float = 0
    absolute: float = 0
    share: float = 0
    # Of an output that is written in place: its position among the inputs' tensors.
    input: Optional[int] = None
    has_computed_shape: bool = False


def is_sequence(value: Any) -> bool:
    return isinstance(value, (tuple, list))


def is_nested(value: Any) -> bool:
    return is_sequence(value) and any(is_sequence(item) for item in value)


def flat(groups: list[list[Any]]) -> list[Any]:
    return [item for group in groups for item in group]


def as_shape(value: Any, column: str) -> Shape:
    if not is_sequence(value) or not all(type(extent) is int and 0 <= extent < 2**63 for extent in value):
        raise InvalidRow(f"{column} has {value!r} where a shape must be")
    if len(value) > MOST_DIMENSIONS:
        raise InvalidRow(f"{column} has a shape of more than {MOST_DIMENSIONS} dimensions")
    return tuple(value)


def as_numbers(value: Any, column: str) -> tuple[Any, ...]:
    items = tuple(value) if is_sequence(value) else (value,)
    if not all(item is None or isinstance(item, (int, float)) for item in items):
        raise InvalidRow(f"{column} has {value!r} where numbers must be")
    if any(isinstance(item, int) and abs(item) > sys.float_info.max for item in items):
        raise InvalidRow(f"{column} has a number that no type can hold")
    return items


def as_tolerances(value: Any, column: str, usual: tuple[float, ...]) -> list[float]:
    """As many as `usual`, which has those that are not given."""
    given = as_numbers(value, column) + (None,) * len(usual)
    tolerances = [default if own is None else float(own) for default, own in zip(usual, given)]
    if not all(tolerance >= 0 for tolerance in tolerances):
        raise InvalidRow(f"{column} has {value!r}, but a tolerance is a number from 0 up")
    return tolerances


class Side:
    """The columns that start with `input` or with `output`, which have a value for each tensor."""

    def __init__(self, cells: Cells, side: str, parameters: list[dict[str, Any]]) -> None:
        self.cells = cells
        self.side = side
        self.parameters = parameters
        self.shapes = self.grouped_shapes()

    def grouped_shapes(self) -> list[list[Shape]]:
        column = f"{self.side}_shapes"
        entries = value_of(self.cells, column) or []
        if not is_sequence(entries):
            raise InvalidRow(f"{column} must be a tuple of shapes")
        # One shape, with no comma after it.
        entries = [entries] if entries and isinstance(entries[0], int) else list(entries)
        lists = [at for at, parameter in enumerate(self.parameters) if parameter["is_list"]]
        if len(lists) == 1 and not any(is_nested(entry) for entry in entries):
            end = max(len(entries) - (len(self.parameters) - lists[0] - 1), lists[0] + 1)
            entries[lists[0] : end] = [entries[lists[0] : end] or None]
        if len(entries) > len(self.parameters):
            raise InvalidRow(f"{column} has {len(entries)} entries, but the operator has {len(self.parameters)}")
        groups = []
        for parameter, entry in zip(self.parameters, entries + [None] * len(self.parameters)):
            if entry is None and not parameter["is_optional"]:
                raise InvalidRow(f"{column} has none for {parameter['name']}, which is not optional")
            shapes = [] if entry is None else entry if parameter["is_list"] and is_nested(entry) else [entry]
            groups.append([as_shape(shape, column) for shape in shapes])
        return groups

    def spread(self, column: str, is_list: Callable[[Any], bool], is_exact: bool = False) -> list[Any]:
        """A value for each tensor, from one for each parameter or tensor. Unless `is_exact`, the last serves on."""
        value = value_of(self.cells, column)
        entries = list(value) if is_list(value) else [] if value is None or value == () else [value]
        counts = [len(shapes) for shapes in self.shapes]
        if len(entries) == sum(counts) != len(counts) and None not in entries and not any(map(is_list, entries)):
            return entries
        if is_exact and (len(entries) > len(counts) or any(counts[len(entries) :])):
            hint = "; with --repeat-types it serves for all" if len(entries) == 1 else ""
            raise InvalidRow(f"{self.side}_shapes has {sum(counts)} tensors, but {column} has {len(entries)}{hint}")
        values: list[Any] = []
        for at, count in enumerate(counts):
            entry: Any = entries[min(at, len(entries) - 1)] if entries else None
            own = list(entry) if is_list(entry) else [entry]
            if is_exact and count > 0 and len(own) not in (1, count):
                raise InvalidRow(f"{column} has {len(own)} entries for a list of {count} tensors")
            values += [own[min(index, len(own) - 1)] if own else None for index in range(count)]
        return values

    def tensors(self, settings: dict[str, Any]) -> list[list[Tensor]]:
        columns = zip(
            self.spread(f"{self.side}_dtypes", is_sequence, is_exact=not settings["repeat_types"]),
            self.spread(f"{self.side}_ori_shapes", is_nested),
            self.spread(f"{self.side}_formats", is_sequence),
            self.spread(f"{self.side}_ori_formats", is_sequence),
        )
        groups: list[list[Tensor]] = []
        for parameter, shapes in zip(self.parameters, self.shapes):
            groups.append([])
            for shape, (type_name, origin, layout, origin_layout) in zip(shapes, columns):
                name = parameter["name"] + (f"[{len(groups[-1])}]" if parameter["is_list"] else "")
                known = TYPE_SYNONYMS.get(str(type_name), type_name)
                if known not in settings["types"]:
                    raise InvalidRow(f"{self.side}_dtypes gives {name} the unknown type {type_name!r}")
                is_open = not is_sequence(origin) or -1 in origin or -2 in origin
                origin_shape = shape if is_open else as_shape(origin, f"{self.side}_ori_shapes")
                groups[-1].append(
                    Tensor(name, known, shape, origin_shape, str(layout or "ND"), str(origin_layout or layout or "ND"))
                )
        return groups


class Case:
    """Raises InvalidRow."""

    def __init__(self, cells: Cells, settings: dict[str, Any]) -> None:
        if cells[""]:
            raise InvalidRow("it has more cells than the table has columns; quote a cell that has commas")
        if cells.get("is_enabled", "").lower() not in ("", "true", "1", "false", "0"):
            raise InvalidRow(f"is_enabled must be True or False, not {cells['is_enabled']!r}")
        for column in ("manual_input_binaries", "manual_golden_binaries"):
            if value_of(cells, column):
                raise InvalidRow(f"{column} is not supported; give such files to --input and --expect")
        self.cells = cells
        self.name = cells.get("testcase_name", "")
        self.attributes = value_of(cells, "attributes") or {}
        if not isinstance(self.attributes, dict) or not all(isinstance(name, str) for name in self.attributes):
            raise InvalidRow("attributes must be a dictionary, such as {'axis': 1}")
        # The vendor's tables use either word for an attribute that has one of them as its name.
        for given, own in (("axes", "axis"), ("axis", "axes")):
            if given in self.attributes and own in settings["attributes"] and given not in settings["attributes"]:
                self.attributes.setdefault(own, self.attributes[given])
        inputs = Side(cells, "input", settings["inputs"])
        outputs = Side(cells, "output", settings["outputs"])
        self.inputs = inputs.tensors(settings)
        self.outputs = outputs.tensors(settings)
        for tensor, values in zip(flat(self.inputs), inputs.spread("input_data_ranges", is_nested)):
            tensor.values = as_numbers(values, "input_data_ranges")
        self.read_tolerances(outputs)
        self.read_indexes()

    def read_tolerances(self, outputs: Side) -> None:
        pairs = outputs.spread("precision_tolerances", is_nested)
        for tensor, pair, absolute in zip(flat(self.outputs), pairs, outputs.spread("absolute_precision", is_sequence)):
            usual = 1e-3 if tensor.type in ("float16", "bfloat16", "complex32") else 1e-4
            tensor.relative, tensor.share = as_tolerances(pair, "precision_tolerances", (usual, usual))
            (tensor.absolute,) = as_tolerances(absolute, "absolute_precision", (1e-8,))

    def read_indexes(self) -> None:
        inputs, outputs = flat(self.inputs), flat(self.outputs)
        column = "output_inplace_indexes"
        for tensor, index in zip(outputs, as_numbers(value_of(self.cells, column), column)):
            if index is not None and not (type(index) is int and 0 <= index < len(inputs)):
                raise InvalidRow(f"{column} has {index}, but there are {len(inputs)} inputs")
            tensor.input = index
        column = "output_shape_unknown_indexes"
        unknown = as_numbers(value_of(self.cells, column), column)
        for index, tensor in enumerate(outputs):
            tensor.has_computed_shape = index in unknown

    def elements(self) -> int:
        """Of its largest tensor."""
        return max((math.prod(tensor.shape) for tensor in flat(self.inputs + self.outputs)), default=0)
