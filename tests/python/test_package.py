"""The packages aivsim and pypto, and whole programs."""

import html
import json
import os
import re
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import random
from numpy.testing import assert_allclose, assert_array_equal

import aivsim
import pypto

TOP = Path(__file__).parents[2]
KERNELS = TOP / "kernels"
X, Y = random(1000), random(1000, seed=1)


def add(**options):
    return aivsim.run(KERNELS / "add.pto", X, Y, np.empty_like(X), X.size, **options)


def test_a_kernel_gives_the_cycles_of_the_command_line(tmp_path):
    result = add(blocks=2, config="ascend950-72core", settings={"vector.ports": 1})
    assert_array_equal(result.outputs[2], X + Y)
    arguments = [f"--arg={spec}" for spec in ("rand:f32[1000]", "rand:f32[1000]", "zero:f32[1000]", 1000)]
    options = ["--blocks=2", "--config=ascend950-72core", "--set=vector.ports=1", f"--report={tmp_path}/report.json"]
    program = Path(aivsim.__file__).parent / "native/bin/aivsim"
    subprocess.run([program, "run", KERNELS / "add.pto", *arguments, *options], check=True)
    assert result.cycles == json.loads((tmp_path / "report.json").read_text())["cycles"] > add(blocks=2).cycles


def test_an_ascend_c_kernel():
    out = np.empty(64, np.float32)
    aivsim.run(KERNELS / "examples/scale.asc", X[:64], out, 64, 2.0, entry="scale<float>")
    assert_array_equal(out, 2 * X[:64])


def test_a_built_in_operator_takes_any_layout():
    x = random((40, 30)).T
    (y,) = aivsim.op("softmax", x, attrs={"dim": 0}).outputs
    assert_allclose(y, np.exp(x) / np.exp(x).sum(axis=0), rtol=1e-5)


def test_bf16_as_bits():
    bits = (X.view(np.uint32) >> 16).astype(np.uint16)
    (negated,) = aivsim.op("neg", aivsim.Typed(bits, "bf16")).outputs
    assert_array_equal(negated.view(np.uint16), bits ^ 0x8000)


def test_an_operator_project():
    result = aivsim.op(KERNELS / "projects/scaled_add", X, Y, attrs={"alpha": 2})
    assert_array_equal(result.outputs[0], X + 2 * Y)
    assert result.report["launches"][0]["tiling"]["blocks"] == 1


def test_a_fault_carries_its_findings_and_its_report():
    with pytest.raises(aivsim.KernelFault) as fault:
        aivsim.run(KERNELS / "softmax.pto", X, X.copy(), 1, 0)
    assert [one.kind for one in fault.value.findings] == ["trap"]
    assert fault.value.result.report["status"] != "ok"
    assert add().diagnostics == ()


@pytest.mark.parametrize(
    "attempt, cause",
    [
        (lambda: aivsim.run("absent.pto"), "absent.pto: .*No such file"),
        (lambda: aivsim.run(KERNELS / "add.pto", X), r"add.pto:\d+.* takes 4 arguments, but got 1"),
        (lambda: aivsim.run(KERNELS / "add.pto", X, Y, X.astype(np.float16), 1), "argument 3.*holds f16"),
        (lambda: aivsim.run(KERNELS / "add.pto", X[::2], Y, X, 1), "argument 1 is not contiguous"),
        (lambda: add(blocks=0), "blocks"),
        (lambda: add(blocks=-1), "blocks"),
        (lambda: add(settings={"vector.prots": 1}), "vector.ports"),
        (lambda: aivsim.op("sofmax", X), "Softmax"),
        (lambda: aivsim.op("add", X, X[:7]), "broadcast"),
    ],
)
def test_bad_input(attempt, cause):
    with pytest.raises(aivsim.InputError, match=cause):
        attempt()


def test_a_notebook_gets_the_page_as_text(tmp_path):
    result = add(html=True)
    result.save_html(tmp_path / "report.html")
    (shown,) = re.findall(r'srcdoc="([^"<>]*)"', result._repr_html_())
    assert html.unescape(shown) == (tmp_path / "report.html").read_text() and "pto.vadd" in shown


ENDLESS = """
import pypto_pro.language as pl, threading

@pl.jit()
def spin(trips: pl.DT_INT64):
    for i in pl.range(trips):
        pl.system.bar_all()

spin(1)
threading.Timer(0.2, print, ["running"], {"flush": True}).start()
try:
    spin(2**62)
except KeyboardInterrupt:
    spin(1)
    print("stopped")
"""


def test_ctrl_c_stops_a_run_and_the_next_one_works(tmp_path):
    (tmp_path / "spin.py").write_text(ENDLESS)
    with subprocess.Popen([sys.executable, tmp_path / "spin.py"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "running\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == "stopped\n"


def test_a_program_takes_its_options_from_the_environment(tmp_path):
    settings = {"AIVSIM_OPTIONS": "--config ascend950-72core --report r.json", "AIVSIM_PTO_DIR": "saved"}
    command = [sys.executable, KERNELS / "examples/softmax.py"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True, check=True)
    assert "ascend950-72core" in done.stderr
    assert json.loads((tmp_path / "r.json").read_text())["launches"][0]["blocks"] == 8
    assert ["pto.vexpdif" in path.read_text() for path in tmp_path.glob("saved/softmax-*.pto")] == [True]


def test_l2_knows_an_array_again_but_not_a_new_one_at_its_address():
    softmax = runpy.run_path(str(KERNELS / "examples/softmax.py"))["softmax"]
    x = random((16, 128))
    with aivsim.capture() as run:
        for rows in (x, x, x[8:]):
            softmax[1](rows, np.empty_like(rows))
        for _ in range(3):
            softmax[1](x.copy(), np.empty_like(x))
    assert run.result.report["counters"]["memory.read_bytes"] == (1 + 3) * x.nbytes


def test_pypto_and_pto_twins_agree():
    softmax = runpy.run_path(str(KERNELS / "examples/softmax.py"))["softmax"]
    x = random((50, 1000))
    ours, theirs = np.empty_like(x), np.empty_like(x)
    with aivsim.capture() as run:
        softmax[2](x, ours)
    twin = aivsim.run(KERNELS / "softmax.pto", x, theirs, *x.shape, blocks=2)
    assert ours.tobytes() == theirs.tobytes()
    cycles = [result.report["vector_functions"][0]["cycles"] for result in (run.result, twin)]
    assert cycles[0] == pytest.approx(cycles[1], rel=0.02)


@pytest.mark.parametrize(
    ("guard", "instead"),
    [
        ("vf.mem_bar(mode=pl.MemBarMode.VST_VLD)", "pass"),
        ("mutex_ids=[0, 1]", "depth=2"),
        ("mutex_ids=[2, 3]", "depth=2"),
    ],
)
def test_the_example_races_without_any_of_its_synchronization(tmp_path, guard, instead):
    source = (KERNELS / "examples/softmax.py").read_text()
    assert source.count(guard) == 1
    (tmp_path / "mutant.py").write_text(source.replace(guard, instead))
    x = random((50, 1000))
    with pytest.raises(aivsim.KernelFault) as fault:
        runpy.run_path(str(tmp_path / "mutant.py"))["softmax"][2](x, np.empty_like(x))
    assert {(one.kind, one.locations[0][0]) for one in fault.value.findings} == {("race", str(tmp_path / "mutant.py"))}


@pytest.mark.parametrize("page", ["python.md", "pypto.md"])
def test_the_manual_runs(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", (TOP / "docs" / page).read_text(), re.DOTALL)
    (tmp_path / "kernels").symlink_to(KERNELS)
    (tmp_path / "example.py").write_text("".join(code for code, _ in blocks))
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    shown = [line.strip(". ") for _, text in blocks for line in text.splitlines()]
    assert shown and [line for line in shown if line not in done.stdout] == []


def test_bytes_of():
    for dtype in pypto.DataType:
        bits = re.search(r"\d+", dtype.name)
        assert pypto.bytes_of(getattr(pypto, dtype.name)) == (
            max(int(bits[0]) // 8, 1) if bits else 1 + 7 * (dtype is pypto.DT_DOUBLE)
        )
    assert str(pypto.DT_INT4) == "DataType.DT_INT4"
    for wrong in (4, "DT_FP32", None, np.float32):
        with pytest.raises(TypeError):
            pypto.bytes_of(wrong)
