"""The calls of the language. A handler's annotations say what each argument must be."""

from __future__ import annotations

import functools
import inspect
import types
import typing
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from .._enums import MemorySpace, TensorLayout
from .._errors import InvalidArgument, InvalidOperation, InvalidType, refuse_cube
from .ir import builder
from .mutexes import holding
from .values import Object, Tile, describe, noun_of

Handler = TypeVar("Handler", bound=Callable[..., Any])

NAMESPACES: dict[str, dict[str, Intrinsic]] = defaultdict(dict)
"""`pl`, `pl.system` and `vf`."""


def _classes_of(annotation: Any) -> tuple[type, ...]:
    is_union = isinstance(annotation, types.UnionType) or typing.get_origin(annotation) is typing.Union
    options = typing.get_args(annotation) if is_union else (annotation,)
    return tuple(object if one is Any else typing.get_origin(one) or one for one in options)


class Intrinsic:
    def __init__(self, name: str, handler: Callable[..., Any], pipe: str, synonyms: Mapping[str, str]) -> None:
        self.name = name
        self.__doc__ = handler.__doc__
        self._handler = handler
        self._pipe = pipe
        self._synonyms = synonyms

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *_arguments: object, **_named: object) -> Any:
        raise InvalidOperation(f"{self.name} can be used only in a kernel of @pl.jit")

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._handler, eval_str=True)

    def _check(self, parameter: inspect.Parameter, value: Object) -> None:
        classes = _classes_of(parameter.annotation)
        if not isinstance(value, classes):
            wanted = " or ".join(noun_of(one) for one in classes if one is not type(None))
            raise InvalidType(f"{parameter.name} must be {wanted}, not {describe(value)}")
        if isinstance(value, Tile) and value.format.memory is not MemorySpace.Vec:
            raise refuse_cube(f"a tile in MemorySpace.{value.format.memory.name}")
        if isinstance(value, Tile) and value.format.layout not in (TensorLayout.ND, TensorLayout.DN):
            raise refuse_cube(f"the layout {value.format.layout.name}")

    def apply(self, arguments: Sequence[Object], named: Mapping[str, Object]) -> Object:
        in_vector_function = builder().vector_function is not None
        if self.name.startswith("vf.") and not in_vector_function:
            raise InvalidOperation("it can be used only in a function of @pl.vector_function")
        if in_vector_function and self._pipe not in ("", "S"):
            raise InvalidOperation("it cannot be used in a vector function")
        known = self._signature.parameters
        named = {name if name in known else self._synonyms.get(name, name): value for name, value in named.items()}
        try:
            bound = self._signature.bind(*arguments, **named)
        except TypeError as error:
            raise InvalidArgument(str(error)) from None
        for name, value in bound.arguments.items():
            parameter = known[name]
            if parameter.kind is not parameter.VAR_KEYWORD:
                for one in value if parameter.kind is parameter.VAR_POSITIONAL else [value]:
                    self._check(parameter, one)
        with holding([*arguments, *named.values()], "" if in_vector_function else self._pipe):
            return self._handler(*arguments, **named)


def intrinsic(name: str, pipe: str = "", **synonyms: str) -> Callable[[Handler], Handler]:
    """`pipe` is where it takes its tiles' mutexes. `synonyms` are other names of its parameters."""

    def register(handler: Handler) -> Handler:
        namespace, _, own = name.rpartition(".")
        NAMESPACES[namespace][own] = Intrinsic(name, handler, pipe, synonyms)
        return handler

    return register


class _Namespace:
    def __init__(self, name: str) -> None:
        self._name = name

    def __dir__(self) -> list[str]:
        return list(NAMESPACES[self._name])

    def __getattr__(self, name: str) -> Intrinsic:
        if name not in NAMESPACES[self._name]:
            raise AttributeError(f"there is no {self._name}.{name}")
        return NAMESPACES[self._name][name]


VF = _Namespace("vf")
SYSTEM = _Namespace("pl.system")
