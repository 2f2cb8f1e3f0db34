"""Faults and refusals name the user's lines."""

import runpy

import numpy as np
import pytest
from harness import line_of

import aivsim
import pypto_pro.language as pl

Row = pl.Tensor[[1, pl.DYNAMIC], pl.DT_FP32]
ROW = pl.TileType([1, 64], pl.DT_FP32)


def row(length=64):
    return np.ones((1, length), np.float32)


def here(marker):
    return __file__, line_of(marker, __file__)


@pl.jit()
def racy(x: Row):
    tile = pl.make_tile(ROW, addr=0)
    pl.load(tile, x, [0, 0])  # the load
    pl.exp(tile, tile)  # the exponential


def test_a_race_has_both_lines_and_a_cure_in_the_language(tmp_path):
    with pytest.raises(aivsim.KernelFault) as fault, aivsim.capture(html=tmp_path / "report.html") as run:
        racy(row())
    race = fault.value.findings[0]
    assert race.kind == "race"
    assert [place[:2] for place in race.locations[:2]] == [here("the exponential"), here("the load")]
    assert "pl.system.sync_src(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)" in race.message
    assert "pl.exp(tile, tile)" in (tmp_path / "report.html").read_text()
    assert here("the exponential") in [(one["file"], one["line"]) for one in run.result.report["lines"]]


def test_saved_text_keeps_the_lines(tmp_path):
    (tmp_path / "racy.pto").write_text(racy.to_pto(row()))
    with pytest.raises(aivsim.KernelFault) as fault:
        aivsim.run(tmp_path / "racy.pto", row(), 64)
    assert fault.value.findings[0].locations[0][:2] == here("the exponential")


@pl.jit()
def reads_on(x: Row, start: pl.DT_INT64):
    pl.load(pl.make_tile(ROW, addr=0), x, [0, start])  # the overrun


def test_an_overrun_is_a_warning_only_within_the_allocation():
    with aivsim.capture() as run:
        reads_on(row(), 64)
    assert [(one.severity, one.locations[0][:2]) for one in run.result.diagnostics] == [
        ("warning", here("the overrun"))
    ]
    with pytest.raises(aivsim.KernelFault) as fault:
        reads_on(row(), 65)
    assert [(one.severity, one.kind) for one in fault.value.findings] == [("error", "out-of-bounds")]


def uses_the_cube(x):
    pl.matmul(x, x, x)  # uses_the_cube


def uses_try(x):
    try:  # uses_try
        pass
    finally:
        pass


def loops_in_python(x):
    for _ in range(3):  # loops_in_python
        pass


def mixes_types(x):
    half = pl.make_tile(pl.TileType([1, 64], pl.DT_FP16), addr=0)
    pl.add(half, half, pl.make_tile(ROW, addr=256))  # mixes_types


def mixes_shapes(x):
    pl.abs(pl.make_tile(pl.TileType([2, 64], pl.DT_FP32), addr=0), pl.make_tile(ROW, addr=512))  # mixes_shapes


def misaligns(x):
    pl.make_tile(ROW, addr=8)  # misaligns


def leaves_the_function(x):
    vf.create_mask()  # leaves_the_function


def asks_numpy(x):
    np.sqrt(x[0, 0])  # asks_numpy


def misspells(x):
    pl.lod(x)  # misspells


def recurses(x):
    recurses(x)  # recurses


@pytest.mark.parametrize(
    "function, cause",
    [
        (uses_the_cube, "cube"),
        (uses_try, "`try`"),
        (loops_in_python, "pl.range"),
        (mixes_types, "DT_FP16 and pl.DT_FP32"),
        (mixes_shapes, "1 x 64 tile"),
        (misaligns, "multiple of 32"),
        (leaves_the_function, "vector_function"),
        (asks_numpy, "np.sqrt cannot take"),
        (misspells, "no pl.lod"),
        (recurses, "more than 25 deep.*cannot call itself"),
    ],
)
def test_what_is_refused_names_its_line(function, cause):
    @pl.jit()
    def kernel(x: Row, is_reached: pl.Tensor[[pl.STATIC], pl.DT_UINT8]):
        if is_reached.shape[0] == 1:
            function(x)

    kernel(row(), np.zeros(2, np.uint8))
    with pytest.raises(aivsim.InputError, match=cause) as error:
        kernel(row(), np.zeros(1, np.uint8))
    assert (error.value.file, error.value.line) == here(function.__name__)


@pytest.mark.parametrize(
    "argument, cause",
    [
        (np.ones((2, 64), np.float32), r"shape \[1, DYNAMIC\], but has \[2, 64\]"),
        (np.ones((1, 64), np.int32), "DT_FP32, but has int32"),
        (row(128)[:, ::2], "not contiguous"),
        (row().astype(">f4"), "device lacks"),
        ([1.0], "not list"),
    ],
)
def test_a_wrong_argument_names_the_launch(argument, cause):
    with pytest.raises(aivsim.InputError, match=cause) as error:
        reads_on(argument, 0)  # the launch
    assert (error.value.file, error.value.line) == here("the launch")


def test_the_limits_of_a_kernel_are_named(monkeypatch, tmp_path):
    @pl.jit()
    def endless(x: Row):
        x[0, 0] = sum([1 for _ in range(10**12)])  # the endless sum

    (tmp_path / "deep.py").write_text("def deep(x):\n    x[0, 0] = x[0, 0]" + " + 1" * 600)
    deep = runpy.run_path(str(tmp_path / "deep.py"))["deep"]

    @pl.jit()
    def nested(x: Row):
        deep(x)

    with pytest.raises(aivsim.InputError, match="deep.py:2.*recursion limit of 1000"):
        nested(row())
    monkeypatch.setattr("pypto_pro.compiler.expressions._MOST_STEPS", 1000)
    with pytest.raises(aivsim.InputError, match="more than 1000 statements") as error:
        endless(row())
    assert (error.value.file, error.value.line) == here("the endless sum")


@pl.jit()
def overlong(x: Row):
    tile = pl.make_tile(pl.TileType([1, 64], pl.DT_FP32, valid_shape=[-1, -1]), addr=0)
    pl.set_validshape(tile, [1, x.shape[1]])
    pl.load(tile, x, [0, 0])  # the long load


def test_a_load_that_leaves_its_tile_is_a_warning():
    with aivsim.capture() as run:
        overlong(row(64))
    assert (run.result.diagnostics, run.result.report["ub_peak_bytes"]) == ((), 256)
    with aivsim.capture() as run:
        overlong(row(72))
    assert [(one.kind, one.locations[0][:2]) for one in run.result.diagnostics] == [
        ("out-of-bounds", here("the long load"))
    ]
