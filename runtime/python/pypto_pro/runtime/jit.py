"""`@pl.jit`: compiles a kernel at its first launch, and launches it."""

from __future__ import annotations

import functools
import hashlib
import numbers
import os
import sys
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aivsim import InputError
from aivsim._calls import operands_text
from aivsim._sessions import current_session

from .._dtypes import DataType
from .._errors import (
    InvalidArgument,
    InvalidOperation,
    InvalidType,
    InvalidVal,
    NotSupported,
    PyptoProError,
)
from ..compiler.dead_code import remove_dead_code
from ..compiler.ir import Block, Place, building, emit, inside
from ..compiler.printer import print_kernel
from ..compiler.scalars import i64
from ..compiler.source import Source
from ..compiler.state import new_state
from ..compiler.statements import Call
from ..ops.system import DEVICE_CTRL
from .parameters import Binding, Parameter, parameter_for
from .tilingkey import TilingKey

ALLOCATION_GRANULE = 512
"""torch_npu rounds each tensor's memory up to this."""


@contextmanager
def _blaming(frames_up: int) -> Iterator[None]:
    """An error that has no place gets that of the user's code, which is so far above the `with` statement."""
    try:
        yield
    except InputError as error:
        frame = sys._getframe(frames_up + 2)
        place = (error.file, error.line, error.column) if error.file else (frame.f_code.co_filename, frame.f_lineno)
        kind = type(error) if isinstance(error, PyptoProError) else InvalidVal
        raise kind(error.cause, *place) from error.__cause__


class Launch:
    """`kernel[...]`."""

    def __init__(self, kernel: Kernel, blocks: int, constants: Mapping[str, object]) -> None:
        self._kernel = kernel
        self._blocks = blocks
        self._constants = constants

    def __call__(self, *arguments: object, **named: object) -> None:
        with _blaming(1):
            self._kernel._launch(self._blocks, self._constants, arguments, named)

    def to_pto(self, *arguments: object, **named: object) -> str:
        """The text that a launch with these arguments runs."""
        with _blaming(1):
            return self._kernel._text_for(self._kernel._bind(arguments, named), self._constants)


class Kernel:
    def __init__(
        self,
        source: Source,
        parameters: list[Parameter],
        *,
        arch: str | None = None,
        auto_mutex: bool = True,
        name: str | None = None,
        pipeline: object = None,
        tiling_key: type | None = None,
        datatype: Mapping[str, str] | None = None,
        compile_timeout: object = None,
    ) -> None:
        functools.update_wrapper(self, source.function)
        self._source = source
        self._parameters = parameters
        self._arch = arch
        self._auto_mutex = auto_mutex
        self._name = name or source.name
        self._has_pipeline = pipeline is not None
        self._tiling_key = None if tiling_key is None else TilingKey(tiling_key)
        self._datatype = datatype
        # Programs look into the cache under the names that the vendor gives it.
        self._compiled_by_signature: dict[object, str] = {}
        self._kernel_def_by_static_signature = self._compiled_by_signature
        self._sources_by_text: dict[str, dict[str, str]] = {}
        names = source.signature.parameters
        if datatype is not None and not (isinstance(datatype, dict) and datatype and datatype.keys() <= names.keys()):
            raise InvalidVal("datatype must be a dictionary from the kernel's parameters to names for their types")
        for constant in [*(self._tiling_key.fields if self._tiling_key else ()), *(datatype or {}).values()]:
            if constant in names:
                raise InvalidVal(f"{constant} is both a parameter and a constant of the launch")

    def __getitem__(self, options: object) -> Launch:
        with _blaming(1):
            given = options[1:] if isinstance(options, tuple) else (options,)
            if len(given) != len(self._launch_form()):
                raise InvalidArgument(f"{self._name} is launched as {self._usage()}")
            blocks, *choices = given
            if not isinstance(blocks, numbers.Integral) or isinstance(blocks, bool):
                raise InvalidType(f"the number of blocks must be an integer, not {blocks!r}")
            constants: dict[str, object] = {}
            if self._tiling_key is not None:
                constants.update(self._tiling_key.constants(choices[0]))
            if self._datatype is not None:
                constants.update(self._types_in(self._datatype, choices[-1]))
            return Launch(self, int(blocks), constants)

    def __call__(self, *arguments: object, **named: object) -> None:
        with _blaming(1):
            if len(self._launch_form()) > 1:
                raise InvalidArgument(f"{self._name} is launched as {self._usage()}")
            self._launch(1, {}, arguments, named)

    def to_pto(self, *arguments: object, **named: object) -> str:
        return self[1].to_pto(*arguments, **named)

    def _launch_form(self) -> list[str]:
        return (
            ["blocks"] + ["tiling_key"] * (self._tiling_key is not None) + ["datatype"] * (self._datatype is not None)
        )

    def _usage(self) -> str:
        return f"{self._source.name}[stream, {', '.join(self._launch_form())}](...)"

    @staticmethod
    def _types_in(declared: Mapping[str, str], given: object) -> dict[str, DataType]:
        if not isinstance(given, dict) or given.keys() != declared.keys():
            raise InvalidVal(f"the data types must be a dictionary with just the keys {', '.join(declared)}")
        types: dict[str, DataType] = {}
        for parameter, name in declared.items():
            if not isinstance(given[parameter], DataType):
                raise InvalidType(f"the data type of {parameter} must be such as pl.DT_FP32, not {given[parameter]!r}")
            if types.setdefault(name, given[parameter]) is not given[parameter]:
                raise InvalidVal(f"the parameters whose type is called {name} are given different types")
        return types

    def _bind(self, arguments: tuple[object, ...], named: Mapping[str, object]) -> list[Binding]:
        try:
            bound = self._source.signature.bind(*arguments, **named)
        except TypeError as error:
            raise InvalidType(f"{self._source.name}: {error}") from None
        bound.apply_defaults()
        return [parameter.bind(bound.arguments[parameter.name]) for parameter in self._parameters]

    def _compile(self, bindings: list[Binding], constants: Mapping[str, object]) -> str:
        if self._arch not in (None, "a5"):
            raise NotSupported(f"arch is {self._arch!r}, but only a5 (Ascend 950) is supported, not the older cores")
        if self._has_pipeline:
            cause = "the stages of a pipeline run in the order written, so their cycles may differ from the device's"
            warnings.warn_explicit(cause, UserWarning, self._source.file, self._source.line)
        place = Place((self._source.frame(self._source.tree),))
        with building(place) as builder, new_state() as state:
            state.auto_mutex = self._auto_mutex
            pairs = zip(self._parameters, bindings, strict=True)
            arguments = {parameter.name: parameter.declare(binding.static_shape) for parameter, binding in pairs}
            ctrl = i64(DEVICE_CTRL)
            start = len(builder.entry.operations)
            if Call(self._source, constants, ()).run(arguments)[0] is not None:
                raise InvalidOperation("a kernel cannot return a value", *place.frames[0][1:])
            if state.uses_ctrl:
                with inside(Block(None)) as first:
                    emit("pto.set_ctrl", ctrl)
                builder.entry.operations[start:start] = first.operations
        remove_dead_code(builder.entry)
        text = print_kernel(self._name, builder.entry, place)
        self._sources_by_text[text] = {file: min(texts) for file, texts in state.file_texts.items() if len(texts) == 1}
        return text

    def _text_for(self, bindings: list[Binding], constants: Mapping[str, object]) -> str:
        signature = (*(binding.static_shape for binding in bindings), *constants.values())
        if signature not in self._compiled_by_signature:
            text = self._compiled_by_signature[signature] = self._compile(bindings, constants)
            if folder := os.environ.get("AIVSIM_PTO_DIR"):
                Path(folder).mkdir(parents=True, exist_ok=True)
                digest = hashlib.sha256(text.encode()).hexdigest()[:8]
                Path(folder, f"{self._source.name}-{digest}.pto").write_text(text, encoding="ascii")
        return self._compiled_by_signature[signature]

    def _launch(
        self, blocks: int, constants: Mapping[str, object], arguments: tuple[object, ...], named: Mapping[str, object]
    ) -> None:
        bindings = self._bind(arguments, named)
        text, session = self._text_for(bindings, constants), current_session()
        if text not in session.kernels:
            loaded = session.load(path=f"{self._source.name}.pto", text=text, sources=self._sources_by_text[text])
            session.kernels[text] = loaded["kernel"]
        requests = [
            value
            if isinstance(value, str)
            else {
                "address": value.address,
                "bytes": value.bytes,
                "place": session.places.of(value),
                "name": parameter.name,
                "granule": ALLOCATION_GRANULE,
            }
            for parameter, binding in zip(self._parameters, bindings, strict=True)
            for value in binding.values
        ]
        session.launch(session.kernels[text], blocks, requests, operands_text([one.values[0] for one in bindings]))


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """A function with no annotation of the language's stays a plain one."""
    enclosing = dict(sys._getframe(1).f_locals)

    def decorate(function: Callable[..., Any], frames_up: int = 1) -> Any:
        with _blaming(frames_up):
            source = Source(function)
            names = ChainMap(enclosing, source.outer_names())  # type: ignore[arg-type]
            found = {
                name: parameter_for(name, one.annotation, names) for name, one in source.signature.parameters.items()
            }
            if not any(found.values()):
                return function
            for name, parameter in found.items():
                if parameter is None:
                    raise InvalidType(f"{name} needs an annotation: a pl.Tensor, a pl.Ptr, a pl.DT_* or a dataclass")
            try:
                return Kernel(source, list(filter(None, found.values())), **options)
            except TypeError as error:
                raise InvalidType(f"pl.jit: {str(error).rpartition('() ')[2]}") from None

    return decorate if function is None else decorate(function, 2)
