"""aivsim's stand-in for torch_npu: the device `npu` is the CPU, whose memory simulated kernels use in place."""

from typing import Any

import torch

import aivsim

from . import npu
from ._devices import NpuOnCpu, to_npu

__all__ = ["hifloat8", "npu", "npu_dtype_cast"]

hifloat8 = "hif8"
"""torch lacks this type, so its tensors are of uint8."""


def npu_dtype_cast(tensor: torch.Tensor, dtype: Any, input_dtype: Any = None) -> torch.Tensor:
    """To and from hifloat8, the simulator's Cast operator does it."""
    if hifloat8 not in (dtype, input_dtype):
        return tensor.to(dtype)
    source = tensor if input_dtype != hifloat8 else aivsim.Typed(tensor, hifloat8)
    wanted = hifloat8 if dtype == hifloat8 else "f32"
    cast: torch.Tensor = aivsim.op("cast", source, attrs={"dtype": wanted}, flags="--no-timing").outputs[0]
    return cast if dtype == hifloat8 else cast.to(dtype)


def _install() -> None:
    torch.utils.backend_registration.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", npu)  # type: ignore[no-untyped-call]
    setattr(torch.Tensor, "npu", to_npu)  # noqa: B010
    setattr(torch.nn.Module, "npu", lambda module, device=None: module)  # noqa: B010
    NpuOnCpu().__enter__()  # type: ignore[no-untyped-call]


_install()
