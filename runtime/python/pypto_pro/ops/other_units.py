"""The calls that are not simulated. A file may have them, as long as the kernel that is launched does not reach one."""

from collections.abc import Callable

from .._errors import NotSupported, refuse_cube
from ..compiler.intrinsics import intrinsic

_NAMES = (
    "section_cube matmul matmul_acc matmul_bias matmul_mx matmul_mx_acc gemv gemv_acc gemv_bias ssbuf_load ssbuf_store"
    " system.bar_m system.bar_mte1 system.bar_fix system.set_mm_layout_transform"
)


def _refuse(*_arguments: object, **_named: object) -> None:
    raise refuse_cube("this")


for _name in _NAMES.split():
    intrinsic(f"pl.{_name}")(_refuse)


class _Simt:
    """`pl.simt`. Its decorator gives a function that refuses every call."""

    def function(self, *functions: object, **_options: object) -> Callable[..., object]:
        return self.launch if functions else self.function

    def __getattr__(self, name: str) -> Callable[..., object]:
        raise NotSupported("SIMT mode is not supported")

    def launch(self, *_arguments: object, **_named: object) -> None:
        raise NotSupported("SIMT mode is not supported")


SIMT = _Simt()
