"""Turns the device `npu` into the CPU in every call of torch."""

from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


def is_npu(value: object) -> bool:
    if isinstance(value, torch.device):
        return value.type == "npu"
    return isinstance(value, str) and value.partition(":")[0] == "npu"


def to_npu(tensor: torch.Tensor, device: object = None, non_blocking: bool = False) -> torch.Tensor:
    return tensor.to("npu")


class NpuOnCpu(TorchFunctionMode):
    """A move between host and device must copy, or a kernel would change both.

    A tensor that was made for the device is marked, so that one which is there already is not copied again.
    """

    def __torch_function__(
        self, func: Callable[..., Any], types: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        moves = func is torch.Tensor.to
        if not (is_npu(kwargs.get("device")) or (moves and any(map(is_npu, args)))):
            result = func(*args, **kwargs)
            if func is torch.Tensor.cpu or (
                moves and any(value == "cpu" for value in args[1:] if isinstance(value, str))
            ):
                return result.clone() if result is args[0] else result
            return result
        if "device" in kwargs:
            kwargs = {**kwargs, "device": "cpu"}
        result = func(*("cpu" if is_npu(value) else value for value in args), **kwargs)
        if isinstance(result, torch.Tensor):
            if args and result is args[0] and not getattr(result, "_on_npu", False):
                result = result.clone()
            result._on_npu = True
        return result
