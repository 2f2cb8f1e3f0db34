"""What a run gives."""

from __future__ import annotations

import html
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ._arrays import Array
from ._bridge import Json
from ._errors import InputError

StrPath = str | os.PathLike[str]


class Location(NamedTuple):
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Diagnostic:
    severity: str
    """`error`, `warning` or `note`."""
    kind: str
    message: str
    locations: tuple[Location, ...]
    count: int
    text: str = field(repr=False)
    """As the command line prints it."""

    def __str__(self) -> str:
        return self.text


def diagnostics_in(answer: Json) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(**{**one, "locations": tuple(Location(*place) for place in one["locations"])})
        for one in answer["diagnostics"]
    )


@dataclass(frozen=True, eq=False)
class Result:
    cycles: int
    time_us: float
    diagnostics: tuple[Diagnostic, ...]
    outputs: tuple[Array, ...] = field(repr=False)
    """An operator's outputs; for a kernel, its array arguments."""
    report: dict[str, Any] = field(repr=False)
    """The JSON report."""
    text: str = field(repr=False)
    """The terminal report."""
    html: str | None = field(repr=False)
    """The HTML report, if it was asked for."""

    def __str__(self) -> str:
        return self.text

    def save_html(self, path: StrPath) -> None:
        if self.html is None:
            raise InputError("this run has no HTML report; ask for one with html=True")
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        if self.html is None:
            return f"<pre>{html.escape(self.text)}</pre>"
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="width: 100%; height: 45em; border: 0" srcdoc="{page}"></iframe>'
