"""What needs torch or ml_dtypes. tests/python/run runs it on an installed wheel."""

import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
import torch

import aivsim
import pypto_pro.language as pl


@pl.jit()
def double(x: pl.Tensor[[pl.STATIC, 64], pl.DT_BF16]):
    tile = pl.make_tile_group(type=pl.TileType(x.shape, pl.DT_BF16), addrs=0, mutex_ids=[0]).next()
    pl.load(tile, x, [0, 0])
    pl.add(tile, tile, tile)
    pl.store(x, tile, [0, 0])


def test_a_move_to_the_device_and_back_copies():
    torch.npu.set_device("npu:0")
    host = torch.randn(4, 64).bfloat16()
    for device in (host.npu(), host.to("npu:0"), torch.empty_like(host, device="npu").copy_(host)):
        before = device.cpu()
        assert device.npu() is device
        double(device)
        torch.npu.synchronize()
        assert torch.equal(before, host) and torch.equal(device.cpu(), 2 * host)


def test_events_measure_simulated_time():
    start, end = torch.npu.Event(enable_timing=True), torch.npu.Event(enable_timing=True)
    with aivsim.capture() as run:
        start.record()
        double(torch.ones(4, 64, dtype=torch.bfloat16, device="npu"))
        end.record()
    assert start.elapsed_time(end) * 1000 == pytest.approx(run.result.time_us)


def test_l2_knows_a_view_of_a_tensor():
    x = torch.ones(8, 64, dtype=torch.bfloat16, device="npu")
    with aivsim.capture() as run:
        for rows in (x, x[4:], x.clone()):
            double(rows)
    assert run.result.report["counters"]["memory.read_bytes"] == 2 * x.numel() * 2


def test_a_tensor_must_be_contiguous():
    with pytest.raises(aivsim.InputError, match=r"test_torch.py:\d+: x is not contiguous"):
        double(torch.ones(64, 4, dtype=torch.bfloat16).T)


@pytest.mark.parametrize("name, own", [("bfloat16", "bf16"), ("float8_e4m3fn", "f8E4M3FN"), ("float8_e5m2", "f8E5M2")])
def test_narrow_floats_keep_their_types(name, own):
    x = torch.linspace(-200, 200, 1000)
    (narrow,) = aivsim.op("cast", x, attrs={"dtype": own}).outputs
    assert narrow.dtype == getattr(torch, name) and torch.equal(narrow.float(), x.to(narrow.dtype).float())
    (narrow,) = aivsim.op("cast", x.numpy(), attrs={"dtype": own}).outputs
    assert narrow.dtype == getattr(ml_dtypes, name)
    (wide,) = aivsim.op("cast", narrow, attrs={"dtype": "f32"}).outputs
    np.testing.assert_array_equal(wide, x.numpy().astype(narrow.dtype).astype(np.float32))


def test_hifloat8_holds_small_integers():
    import torch_npu

    x = torch.arange(-15.0, 16.0)
    bits = torch_npu.npu_dtype_cast(x, torch_npu.hifloat8)
    assert bits.dtype == torch.uint8
    assert torch.equal(torch_npu.npu_dtype_cast(bits, torch.float32, input_dtype=torch_npu.hifloat8), x)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_torch_is_imported_only_by_the_program():
    code = (
        "import sys, pypto_pro.language; print('torch' in sys.modules); import torch; print(torch.npu.is_available())"
    )
    assert python(code) == "False\nTrue\n"


@pytest.mark.parametrize("name", ["torch_npu", "pypto", "pypto_pro"])
def test_a_real_package_wins_even_at_the_end_of_the_path(name, tmp_path):
    (tmp_path / name).mkdir()
    (tmp_path / name / "__init__.py").write_text("print('the real one')")
    assert python(f"import sys; sys.path.append({str(tmp_path)!r}); import {name}") == "the real one\n"
