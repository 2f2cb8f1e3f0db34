"""Random edits of a test table and of a PyPTO kernel give a result or a message. AIVSIM_SEEDS asks for more of them."""

import json
import os
import random
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import aivsim

TOP = Path(__file__).parents[2]
sys.path.append(str(TOP / "tools/cases"))
from aivsim_cases.server import Server  # noqa: E402

SEEDS = int(os.environ.get("AIVSIM_SEEDS", "40"))
TOKEN = re.compile(r"'\w*'|[\w.]+|\W")
ODD_VALUES = ["0", "-1", "2**70", str(2**70), str(10**400), "1.5", "1e999", "True", "None", "()", "[]", "{}", "'x'"]


def mutated(draw, text, odd_values):
    tokens = TOKEN.findall(text)
    words = [at for at, token in enumerate(tokens) if re.search(r"\w", token)]
    for _ in range(draw.randrange(1, 3)):
        at = draw.choice(words) if words and draw.random() < 0.9 else draw.randrange(len(tokens))
        own = tokens[at]
        tokens[at] = draw.choice(
            [draw.choice(odd_values), draw.choice(odd_values), tokens[draw.choice(words or [0])], f"({own},)", ""]
        )
    return "".join(tokens)


ROW = {
    "testcase_name": "a",
    "input_shapes": "((2, 3), ((3,), (3,)), None)",
    "input_dtypes": "('float32', ('int32', 'int32'), None)",
    "input_formats": "('ND', 'ND')",
    "input_ori_shapes": "((6,), None)",
    "output_shapes": "((2, 3),)",
    "output_dtypes": "('float32',)",
    "attributes": "{'axes': [0, 1], 'scale': float('inf'), 'x': 1}",
    "input_data_ranges": "((-1, 1, nan), (0, 9, 4))",
    "precision_tolerances": "((0.001, 0),)",
    "absolute_precision": "0.001",
    "output_inplace_indexes": "(0,)",
    "output_shape_unknown_indexes": "(1,)",
}
TYPES = ["float32", "float16", "int32", "uint64", "bool", "uint1", "complex32", "complex64", "bfloat16"]


def parameters(*names):
    return [{"name": name, "is_list": name == "more", "is_optional": name == "bias"} for name in names]


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "golden.py").write_text("def golden(x, more, bias, **others):\n    return x\n")
    settings = {
        "name": "op",
        "inputs": parameters("x", "more", "bias"),
        "outputs": parameters("y"),
        "attributes": {"axis": None, "scale": 1.0},
        "types": TYPES,
        "golden": str(tmp_path / "golden.py"),
        "repeat_types": False,
        "folder": str(tmp_path),
    }
    server = Server()

    def answer(step, **request):
        """Only as aivsim can read it."""
        given = server.answer({"step": step, "settings": settings, **request})
        return json.loads(json.dumps(given, allow_nan=False, ensure_ascii=False).encode())

    return answer


def read(ask, path, *rows):
    path.write_text("".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows))
    return ask("read", table="t.csv", text=str(path))


def test_an_edited_row_is_judged_or_refused(ask, tmp_path):
    odd_values = [*ODD_VALUES, *map(repr, TYPES), "nan", "-inf", "1j", "b'x'", "'\\ud800'", "{1: 2}", "{(1,)}", '"']
    judged = 0
    for seed in range(20 * SEEDS):
        draw = random.Random(seed)
        row = ROW | ({"attributes": ""} if seed % 2 else {})
        for column in draw.sample([column for column in row if row[column]], draw.randrange(1, 3)):
            row[column] = mutated(draw, row[column], odd_values)
        found = read(ask, tmp_path / "t.csv", row, row.values()).get("rows", [{"invalid": ""}])[0]
        call = found if "invalid" in found else ask("prepare", cells=found["cells"])
        if "outputs" not in call:
            continue
        for tensor in sum(call["inputs"] + call["outputs"], []):
            assert all(type(extent) is int and extent < 2**63 for extent in tensor["shape"] + tensor["origin_shape"])
            assert type(tensor.get("input", 0)) is int
        (tmp_path / "output").write_bytes(bytes(96))
        shape = call["outputs"][0][0]["shape"]
        judged += "passed" in ask("judge", outputs=[{"file": str(tmp_path / "output"), "shape": shape}])
    assert judged > SEEDS


@pytest.mark.parametrize(
    "column, cell, cause",
    [
        ("input_shapes", "((2, True), ((3,),))", "where a shape must be"),
        ("output_shapes", f"(({2**70},),)", "where a shape must be"),
        ("output_shapes", f"({(1,) * 26},)", "more than 25 dimensions"),
        ("output_shapes", f"((0, {2**34}),)", "y is larger than the limit of 32 GiB"),
        ("input_data_ranges", f"((0, {10**400}),)", "no type can hold"),
        ("precision_tolerances", "((-1, 0),)", "a number from 0 up"),
        ("attributes", "{1: 2}", "must be a dictionary"),
        ("attributes", "1" * 1_000_001, "field limit (1000000)"),
        ("is_enabled", "no", "must be True or False"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_cell_is_named(ask, tmp_path, column, cell, cause):
    row = ROW | {column: cell}
    answer = read(ask, tmp_path / "t.csv", row, row.values())
    if "rows" in answer:
        answer = ask("prepare", cells=answer["rows"][0]["cells"])
    assert cause in answer.get("invalid", answer.get("error"))


def test_a_wrong_file_is_named(ask, tmp_path):
    table, golden = tmp_path / "t.csv", tmp_path / "golden.py"
    assert "more than 100000 cases" in read(ask, table, ROW, *[["a"]] * 100_001)["error"]
    table.write_bytes(b"PK\3\4")
    assert "workbook" in ask("read", table="t.xlsx", text=str(table))["error"]
    golden.write_text("pass", "utf-16")
    assert "UTF-16" in read(ask, table, ROW, ROW.values())["error"]
    os.truncate(golden, (64 << 20) + 1)
    assert "limit of 64 MiB" in read(ask, table, ROW, ROW.values())["error"]


@pytest.mark.filterwarnings("ignore")
def test_an_edited_kernel_runs_or_is_refused_at_its_line(tmp_path):
    lines = (TOP / "kernels/examples/softmax.py").read_text().splitlines(keepends=True)
    in_kernels = [at for at, line in enumerate(lines[: lines.index("def main() -> None:\n")]) if line.startswith(" ")]
    ran = 0
    for seed in range(SEEDS):
        draw = random.Random(seed)
        at = draw.choice(in_kernels)
        odd_values = [*ODD_VALUES, "x", "rows", "cols", "every", "pl.DT_INT8", "pl.DT_FP16", "vf.add", "pl.load"]
        path = tmp_path / f"edited{seed}.py"
        path.write_text("".join([*lines[:at], mutated(draw, lines[at], odd_values), *lines[at + 1 :]]))
        try:
            kernel = runpy.run_path(str(path))["softmax"]
        except SyntaxError:
            continue
        try:
            with aivsim.capture(flags="--max-instructions 10000"):
                kernel(np.ones((3, 70), np.float32), np.ones((3, 70), np.float32))
            ran += 1
        except aivsim.KernelFault:
            ran += 1
        except aivsim.InputError as error:
            assert error.file == str(path) and error.line > 0, seed
    assert ran > 0
