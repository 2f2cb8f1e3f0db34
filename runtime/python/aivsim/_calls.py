"""One run of a kernel or of an operator."""

import numbers
import operator
import os
import sys
from collections.abc import Mapping, Sequence

import numpy as np

from . import _bridge
from ._arrays import Array, View, copy_of, is_array, is_torch, view_of
from ._errors import InputError, KernelFault
from ._options import Options, Settings, text_of
from ._results import Result, StrPath
from ._sessions import Session

Defines = Mapping[str, object]


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | np.generic)


def _view(value: object, subject: str) -> View:
    try:
        return view_of(value)
    except InputError as error:
        raise InputError(f"{subject} {error.cause}") from None


def _macros(defines: Defines | None) -> list[str]:
    return [name if value is None else f"{name}={text_of(value)}" for name, value in (defines or {}).items()]


def _paths(paths: StrPath | Sequence[StrPath]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def operands_text(arguments: Sequence[View | str]) -> str:
    return " ".join(
        one if isinstance(one, str) else f"{one.type}[{','.join(map(str, one.shape))}]" for one in arguments
    )


def run(
    kernel: StrPath,
    *arguments: Array | float,
    blocks: int = 1,
    entry: str = "",
    defines: Defines | None = None,
    include: StrPath | Sequence[StrPath] = (),
    asc_devkit: StrPath | None = None,
    config: StrPath | None = None,
    settings: Settings | None = None,
    html: StrPath | bool = False,
    flags: str = "",
) -> Result:
    """Runs a `.pto`, `.asc` or `.cpp` file, with an array or a number for each parameter. It writes arrays in place.

    Raises InputError if nothing could run, and KernelFault for a race, a deadlock or a fault.
    """
    given = [
        text_of(value) if _is_number(value) else _view(value, f"argument {position}")
        for position, value in enumerate(arguments, 1)
    ]
    compiler_flags = [word for macro in _macros(defines) for word in ("-D", macro)]
    compiler_flags += [word for folder in _paths(include) for word in ("-I", folder)]
    compiler_flags += [] if asc_devkit is None else ["--asc-devkit", os.fspath(asc_devkit)]
    path = os.fspath(kernel)
    if not path.endswith(".pto"):
        _bridge.export_runtime()
    options = Options(config, settings, html, flags)
    session = Session(options.text)
    fault = None
    try:
        loaded = session.load(path=path, entry=entry, flags=compiler_flags)
        if loaded["warnings"]:
            print(loaded["warnings"], file=sys.stderr)
        requests = [one if isinstance(one, str) else one.request() for one in given]
        session.launch(loaded["kernel"], operator.index(blocks), requests, operands_text(given))
    except KernelFault as error:
        fault = error
    except BaseException:
        session.drop()
        raise
    result = options.result(session.close(), [one.owner for one in given if isinstance(one, View)])
    if fault is not None:
        raise KernelFault(fault.findings, result)
    return result


def op(
    name: StrPath,
    *inputs: Array | Sequence[Array] | float | str | None,
    attrs: Mapping[str, object] | None = None,
    outputs: Sequence[str] = (),
    build: StrPath = "",
    defines: Defines | None = None,
    include: StrPath | Sequence[StrPath] = (),
    sources: StrPath | Sequence[StrPath] = (),
    config: StrPath | None = None,
    settings: Settings | None = None,
    html: StrPath | bool = False,
    flags: str = "",
) -> Result:
    """Runs a built-in operator, or the operator project in a folder, as `aivsim op` does. No input is changed.

    `outputs` gives types, such as `f16` or `f16[4,8]`, that are not the inferred ones. Raises as run() does.
    """
    flat: list[Array] = [one for value in inputs for one in (value if isinstance(value, list | tuple) else [value])]
    views: list[View] = []
    specs = []
    for position, value in enumerate(flat, 1):
        if value is None or isinstance(value, str) or _is_number(value):
            specs.append(text_of(value))
            continue
        if is_array(value):
            value = value.contiguous() if is_torch(value) else np.require(value, requirements="C")
        specs.append(f"array:{len(views)}")
        views.append(_view(value, f"input {position}"))
    if os.path.isdir(name):
        _bridge.export_runtime()
    options = Options(config, settings, html, flags)
    as_torch = any(is_torch(view.owner) for view in views)
    with _bridge.lock:
        answer = _bridge.ask(
            "op",
            name=os.fspath(name),
            inputs=specs,
            arrays=[view.request() for view in views],
            outputs=[f":{output}" for output in outputs],
            attributes=[f"{key}={text_of(value)}" for key, value in (attrs or {}).items()],
            build={
                "file": os.fspath(build),
                "include": _paths(include),
                "sources": _paths(sources),
                "defines": _macros(defines),
                "driver": _bridge.DRIVER,
            },
            options=options.text,
        )
        arrays = [copy_of(one["address"], one["type"], one["shape"], as_torch) for one in answer["outputs"]]
    result = options.result(answer, arrays)
    if answer["faulted"]:
        raise KernelFault([found for found in result.diagnostics if found.severity != "note"], result)
    return result
