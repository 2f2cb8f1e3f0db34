"""The steps that aivsim asks for: reading a table, preparing a row, and judging its outputs."""

import itertools
import json
import math
from pathlib import Path
from typing import Any, Optional

import numpy as np

from .arrays import Array, check_size, converted, from_bytes, numpy_shape, to_bytes
from .case import Case, Tensor, flat, is_sequence
from .compare import compare
from .errors import InputError, InvalidRow
from .golden import Golden, compiled
from .inputs import make_inputs
from .table import read_rows, reason_to_skip

Message = dict[str, Any]

# What tables and scripts add to an attribute whose name means something else in Python, such as `nan`.
ESCAPE = "_in__"
MOST_ROWS = 100_000


def described(tensor: Tensor) -> Message:
    message = {name: getattr(tensor, name) for name in ("type", "shape", "origin_shape", "format", "origin_format")}
    return message if tensor.input is None else {**message, "input": tensor.input}


def attribute_text(value: Any) -> str:
    """As --attr takes it."""
    return value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True)


def as_tensor(value: Any, tensor: Tensor, source: str) -> Array:
    array = converted(value, tensor.type)
    if array.size != math.prod(numpy_shape(tensor.type, tensor.shape)) and not tensor.has_computed_shape:
        raise InvalidRow(f"it gives {tensor.name} the shape {tensor.shape}, but {source} gives it {array.shape}")
    return array


class Server:
    def __init__(self) -> None:
        self.settings: Message = {}
        self.golden: Optional[Golden] = None
        # Of the row that was last prepared. The golden may have none for an output.
        self.expected: list[tuple[Tensor, Optional[Array]]] = []

    def answer(self, request: Message) -> Message:
        self.settings = request["settings"]
        steps = {"read": self.read, "prepare": self.prepare, "judge": self.judge}
        try:
            with np.errstate(all="ignore"):
                return steps[request["step"]](request)
        except InvalidRow as error:
            return {"invalid": str(error)}
        except InputError as error:
            return {"error": str(error), "file": error.file, "line": error.line}
        except MemoryError as error:
            return {"error": f"its tensors do not fit in memory: {error}"}

    def read(self, request: Message) -> Message:
        if self.settings["golden"]:
            compiled(Path(self.settings["golden"]))
        rows = []
        # Only remarks have more than ASCII, and they may be in any encoding.
        text = Path(request["text"]).read_text("utf-8", "replace")
        found = list(itertools.islice(read_rows(text, request["table"]), MOST_ROWS + 1))
        if len(found) > MOST_ROWS:
            raise InputError(f"the table has more than {MOST_ROWS} cases", request["table"], found[-1][0])
        for line, cells in found:
            row: Message = {"name": cells.get("testcase_name") or f"line {line}", "line": line, "cells": cells}
            if reason_to_skip(cells):
                row["skipped"] = reason_to_skip(cells)
            try:
                row["elements"] = min(Case(cells, self.settings).elements(), 2**63)
            except InvalidRow as error:
                row["invalid"] = str(error)
            rows.append(row)
        if not rows:
            raise InputError("the table has no cases", request["table"])
        return {"rows": rows}

    def prepare(self, request: Message) -> Message:
        case = Case(request["cells"], self.settings)
        for tensor in flat(case.inputs + case.outputs):
            check_size(tensor)
        inputs = make_inputs(case)
        if self.settings["golden"]:
            self.golden = self.golden or Golden(self.settings["golden"], self.settings)
            try:
                self.run_golden(self.golden, case, inputs)
            except (TypeError, ValueError, OverflowError, RuntimeError) as error:
                raise InputError(f"its result is no array of numbers: {error}", str(self.golden.path)) from error
        answer: Message = {
            "inputs": [[described(tensor) for tensor in group] for group in case.inputs],
            "outputs": [[described(tensor) for tensor in group] for group in case.outputs],
            "attributes": {
                name.removesuffix(ESCAPE): attribute_text(value)
                for name, value in case.attributes.items()
                if name.removesuffix(ESCAPE) in self.settings["attributes"] and value is not None
            },
        }
        for index, (message, array) in enumerate(zip(flat(answer["inputs"]), flat(inputs))):
            message["file"] = f"{self.settings['folder']}/input{index}"
            Path(message["file"]).write_bytes(to_bytes(array, message["type"]))
        return answer

    def run_golden(self, golden: Golden, case: Case, inputs: list[list[Array]]) -> None:
        customized = golden.inputs(case, inputs)
        if len(customized) == len(flat(case.inputs)) > len(case.inputs):
            # It has given the tensors of a list one by one.
            rest = iter(customized)
            customized = [[next(rest) for _ in tensors] for tensors in case.inputs]
        for tensors, group, given in zip(case.inputs, inputs, customized):
            is_each = isinstance(given, list) and len(given) == len(tensors)
            values = given if is_each and (len(given) > 1 or any(np.ndim(one) for one in given)) else [given]
            for index, (tensor, value) in enumerate(zip(tensors, values)):
                if value is not None:
                    array = as_tensor(value, tensor, "the script's input")
                    group[index] = array.reshape(group[index].shape if np.ndim(value) else ())
        results = flat([list(one) if is_sequence(one) else [one] for one in golden.outputs(case, inputs)])
        outputs = flat(case.outputs)
        if len(results) > len(outputs) and len(results) == len(case.outputs):
            results = [result for result, group in zip(results, case.outputs) if group]
        if all(result is None for result in results):
            raise InputError(f"it gives {len(results)} results for {len(outputs)} outputs", str(golden.path))
        self.expected = [
            (tensor, None if result is None else as_tensor(result, tensor, "the golden"))
            for tensor, result in zip(outputs, results + [None] * len(outputs))
        ]

    def judge(self, request: Message) -> Message:
        comparisons = [
            compare(tensor, from_bytes(Path(output["file"]).read_bytes(), tensor.type, tuple(output["shape"])), wanted)
            for (tensor, wanted), output in zip(self.expected, request["outputs"])
            if wanted is not None
        ]
        worst = max(comparisons, key=lambda one: (not one.passed, one.excess))
        unjudged = [f"{tensor.name} has no golden" for tensor, wanted in self.expected if wanted is None]
        return {"passed": worst.passed, "worst": "; ".join([worst.text, *unjudged])}
