"""A user's function: its syntax tree, and the names that it sees."""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

from .._errors import InvalidOperation, NotSupported
from .ir import Frame


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    """By their first lines, which are those of their decorators."""
    return {
        (node.decorator_list[0] if node.decorator_list else node).lineno: node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef)
    }


def _closure_of(function: Callable[..., Any]) -> dict[str, Any]:
    names = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):
            names[name] = cell.cell_contents
    return names


class Source:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name: str = function.__name__
        self.file = function.__code__.co_filename
        self.line = function.__code__.co_firstlineno
        self.signature = inspect.signature(function)
        self._enclosing = _closure_of(function)

    @functools.cached_property
    def file_text(self) -> str:
        """As it was when the function was first compiled."""
        return "".join(inspect.findsource(self.function.__code__)[0])

    @functools.cached_property
    def tree(self) -> ast.FunctionDef:
        try:
            return _definitions(self.file_text)[self.line]
        except (OSError, KeyError, SyntaxError):
            cause = f"the source of {self.name} cannot be read; write it with `def`, in a file or a notebook's cell"
            raise NotSupported(cause, self.file, self.line) from None

    def outer_names(self) -> Mapping[str, Any]:
        """Those of an enclosing function are as they were when this one was decorated."""
        return ChainMap(self._enclosing, _closure_of(self.function), self.function.__globals__, vars(builtins))

    def frame(self, node: ast.stmt | ast.expr) -> Frame:
        return Frame(self.name, self.file, node.lineno, node.col_offset + 1)


class DeviceFunction:
    """Of `@pl.vector_function` and `@pl.inline`."""

    def __init__(self, function: Callable[..., Any], is_vector: bool) -> None:
        self.source = Source(function)
        self.is_vector = is_vector
        functools.update_wrapper(self, function)

    def __call__(self, *_arguments: object, **_named: object) -> None:
        raise InvalidOperation(f"{self.source.name} can be called only by a kernel of @pl.jit")
