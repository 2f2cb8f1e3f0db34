"""A table's rows, and the Python literals in their cells."""

import ast
import csv
import io
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .errors import InputError, InvalidRow

Cells = dict[str, str]

NEEDED_COLUMNS = ("testcase_name", "input_shapes", "input_dtypes", "output_shapes", "output_dtypes")
NAMES = {"inf": math.inf, "nan": math.nan, "true": True, "false": False, "none": None}
LONGEST_CELL = 1_000_000


def read_rows(text: str, path: str) -> Iterator[tuple[int, Cells]]:
    """Gives each row's first line and its cells. Cells beyond the header's are joined under the empty name."""
    if text.startswith("PK\3\4"):
        raise InputError("this is a workbook; save its sheet as CSV", path)
    csv.field_size_limit(LONGEST_CELL)
    # A spreadsheet separates by semicolons where the comma is the decimal mark.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    header: list[str] = []
    line = 1
    try:
        for raw in reader:
            row = [cell.strip() for cell in raw]
            if any(row) and header:
                yield line, {**dict(zip(header, row)), "": "".join(row[len(header) :])}
            elif any(row):
                header = [name.lower() for name in row]
                check_header(header, path, line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this row is not CSV: {error}", path, line) from error


def check_header(header: list[str], path: str, line: int) -> None:
    missing = [name for name in NEEDED_COLUMNS if name not in header]
    if missing:
        raise InputError(f"a table's first row names its columns, and this one lacks {', '.join(missing)}", path, line)
    for name, count in Counter(filter(None, header)).items():
        if count > 1:
            raise InputError(f"there are two columns named {name}", path, line)


class NamedNumbers(ast.NodeTransformer):
    """Makes constants of `inf`, `nan`, `float('inf')`, and a spreadsheet's `TRUE`."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(NAMES[node.id.lower()]) if node.id.lower() in NAMES else node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str):
            # An escape may stand for no character, which this refuses.
            node.value.encode()
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "float" and len(node.args) == 1:
            return ast.Constant(float(ast.literal_eval(node.args[0])))
        return node


def value_of(cells: Cells, column: str) -> Any:
    """None for a cell that is empty or missing."""
    text = cells.get(column, "")
    if column == "absolute_precision" and "(" not in text:
        # A spreadsheet writes a lone number with its own decimal mark.
        text = text.replace(",", ".")
    try:
        return ast.literal_eval(NamedNumbers().visit(ast.parse(text or "None", mode="eval")))
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError) as error:
        raise InvalidRow(f"{column} is not a Python literal: {text[:80]!r}") from error


def reason_to_skip(cells: Cells) -> str:
    if cells.get("is_enabled", "").lower() in ("false", "0"):
        return "is_enabled is false"
    series = cells.get("soc_series", "").lower()
    excludes = "-ascend950" in series or (
        "950" not in series and "910_95" not in series and any(c.isalpha() for c in series) and "-" not in series
    )
    return "soc_series is for other chips" if excludes else ""
