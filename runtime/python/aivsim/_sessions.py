"""Launches that share a chip and a report: those of a program, of a `capture` block or of one call."""

from __future__ import annotations

import atexit
import contextvars
import functools
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from . import _bridge
from ._bridge import Json
from ._errors import InputError, KernelFault
from ._options import Options, Settings
from ._places import Places
from ._results import Result, StrPath, diagnostics_in


class Session:
    def __init__(self, options: str) -> None:
        opened = _bridge.ask("open", options=options)
        self._number: int = opened["session"]
        self.cores: int = opened["chip"]["cores"]
        self.time_us = 0.0
        self.kernels: dict[str, int] = {}
        """Those that were loaded from text, by that text."""
        self.places = Places()
        self._shown: set[object] = set()

    def load(self, **kernel: object) -> Json:
        return _bridge.ask("load", session=self._number, driver=_bridge.DRIVER, **kernel)

    def launch(self, kernel: int, blocks: int, arguments: Sequence[object], operands: str) -> None:
        """Shows what it prints, and each warning once. Raises KernelFault."""
        answer = _bridge.ask(
            "launch", session=self._number, kernel=kernel, blocks=blocks, arguments=arguments, operands=operands
        )
        self.time_us += answer["time_us"]
        findings = []
        for found in diagnostics_in(answer):
            identity = (found.severity, found.kind, found.locations)
            if found.kind == "print":
                print(found.message)
            elif answer["faulted"] and found.severity != "note":
                findings.append(found)
            elif identity not in self._shown:
                self._shown.add(identity)
                print(found, file=sys.stderr)
        if answer["faulted"]:
            raise KernelFault(findings)

    def close(self) -> Json:
        return _bridge.ask("close", session=self._number)

    def drop(self) -> None:
        """As close(), but no file is replaced."""
        _bridge.ask("drop", session=self._number)


@functools.cache
def _program_session() -> Session:
    options = os.environ.get("AIVSIM_OPTIONS")
    try:
        session = Session(options or "")
    except InputError as error:
        raise InputError(f"AIVSIM_OPTIONS: {error}") from None
    process = os.getpid()

    def report() -> None:
        if os.getpid() == process:
            summary = session.close()
            print(summary["table"] + summary["views"], end="", file=sys.stderr)

    if options is not None:
        atexit.register(report)
    return session


_captured: contextvars.ContextVar[Session | None] = contextvars.ContextVar("captured", default=None)


def current_session() -> Session:
    """Where a PyPTO kernel is launched."""
    with _bridge.lock:
        return _captured.get() or _program_session()


class Capture:
    def __init__(self) -> None:
        self._result: Result | None = None

    @property
    def result(self) -> Result:
        """The sum of the block's launches, even if one has faulted."""
        if self._result is None:
            raise InputError("a capture has its result once its `with` block has ended")
        return self._result


@contextmanager
def capture(
    *, config: StrPath | None = None, settings: Settings | None = None, html: StrPath | bool = False, flags: str = ""
) -> Iterator[Capture]:
    """Runs the PyPTO launches of a `with` block under these options, in place of AIVSIM_OPTIONS."""
    options = Options(config, settings, html, flags)
    session = Session(options.text)
    captured = Capture()
    outer = _captured.set(session)
    try:
        yield captured
    finally:
        _captured.reset(outer)
        captured._result = options.result(session.close())
