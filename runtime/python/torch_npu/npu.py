"""`torch.npu`. There is one simulated device, and a launch has ended when its call returns."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import torch

from aivsim._sessions import current_session

NAME = "Ascend950PR"
SOC_VERSION = 260

_current = 0


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    vector_core_num: int
    cube_core_num: int


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def device_count() -> int:
    return 1


def set_device(device: int | str | torch.device) -> None:
    """Any number names the one device."""
    global _current
    _current = device if isinstance(device, int) else torch.device(device).index or 0


def current_device() -> int:
    return _current


def get_device_name(device: object = None) -> str:
    return NAME


def get_soc_version() -> int:
    return SOC_VERSION


def get_device_properties(device: object = None) -> DeviceProperties:
    cores = current_session().cores
    return DeviceProperties(NAME, cores, cores // 2)


def synchronize(device: object = None) -> None:
    pass


def empty_cache() -> None:
    pass


def manual_seed(seed: int) -> None:
    torch.default_generator.manual_seed(seed)


def manual_seed_all(seed: int) -> None:
    manual_seed(seed)


def _is_in_bad_fork() -> bool:
    return False


class Stream:
    def __init__(self, device: object = None, priority: int = 0) -> None:
        pass

    def synchronize(self) -> None:
        pass

    def wait_stream(self, stream: "Stream") -> None:
        pass

    def wait_event(self, event: "Event") -> None:
        pass


class Event:
    """Marks a time on the simulated device, on which only launches take any."""

    def __init__(self, enable_timing: bool = False, blocking: bool = False) -> None:
        self._time_us: float | None = None

    def record(self, stream: Stream | None = None) -> None:
        self._time_us = current_session().time_us

    def synchronize(self) -> None:
        pass

    def wait(self, stream: Stream | None = None) -> None:
        pass

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: "Event") -> float:
        """In milliseconds."""
        if self._time_us is None or end._time_us is None:
            raise RuntimeError("both events must be recorded first")
        return (end._time_us - self._time_us) / 1000


_stream = Stream()


def current_stream(device: object = None) -> Stream:
    return _stream


def default_stream(device: object = None) -> Stream:
    return _stream


@contextlib.contextmanager
def stream(chosen: Stream | None) -> Iterator[None]:
    yield


@contextlib.contextmanager
def device(chosen: object) -> Iterator[None]:
    yield
