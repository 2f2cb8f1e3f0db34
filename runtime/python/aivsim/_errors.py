"""The two ways in which a call fails."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Diagnostic, Result


class InputError(ValueError):
    """Bad input, or something that is not supported. Nothing has run."""

    def __init__(self, cause: str, file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(cause, file, line, column)
        self.cause = cause
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.cause}" if place else self.cause


class KernelFault(RuntimeError):
    """A kernel has run, and has raced, deadlocked or faulted."""

    def __init__(self, findings: Sequence[Diagnostic], result: Result | None = None) -> None:
        super().__init__(findings, result)
        self.findings = tuple(findings)
        """The errors and warnings."""
        self.result = result
        """The costs and the report, as far as the run went. A PyPTO launch has them in its capture."""

    def __str__(self) -> str:
        return "\n".join(["the kernel faulted", *map(str, self.findings)])
