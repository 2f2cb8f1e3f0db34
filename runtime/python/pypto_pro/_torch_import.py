"""Programs use `torch.npu` without importing torch_npu, and those that do not use torch must not wait for it."""

import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


class _AfterTorch:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        others = (finder.find_spec(name, path) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_both(module: ModuleType) -> None:
                execute(module)
                importlib.import_module("torch_npu")

            setattr(spec.loader, "exec_module", execute_both)  # noqa: B010
        return spec


def install_torch_npu() -> None:
    if "torch" in sys.modules:
        importlib.import_module("torch_npu")
    else:
        sys.meta_path.insert(0, _AfterTorch())
