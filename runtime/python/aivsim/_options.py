"""The chip and the reports that a call asks for."""

import json
import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ._arrays import Array
from ._bridge import Json
from ._results import Result, StrPath, diagnostics_in

Settings = Mapping[str, object]


def text_of(value: object) -> str:
    """As the command line takes it."""
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(text_of, value)) + "]"
    value = value.item() if hasattr(value, "item") else value
    return str(value).lower() if isinstance(value, bool) else "null" if value is None else str(value)


class Options:
    def __init__(self, config: StrPath | None, settings: Settings | None, html: StrPath | bool, flags: str) -> None:
        words = [] if config is None else ["--config", os.fspath(config)]
        for key, value in (settings or {}).items():
            words += ["--set", f"{key}={text_of(value)}"]
        self._scratch = tempfile.TemporaryDirectory(prefix="aivsim-") if html is True else None
        self._page = None if isinstance(html, bool) else Path(html).absolute()
        if self._scratch is not None:
            self._page = Path(self._scratch.name, "report.html")
        if self._page is not None:
            words += ["--html", str(self._page)]
        self.text = f"{shlex.join(words)} {flags}"
        """As for AIVSIM_OPTIONS."""

    def result(self, summary: Json, outputs: Sequence[Array] = ()) -> Result:
        report = json.loads(summary["report"])
        page = None if self._page is None else self._page.read_text(encoding="utf-8")
        if self._scratch is not None:
            self._scratch.cleanup()
        text = summary["text"] + summary["views"]
        return Result(report["cycles"], report["time_us"], diagnostics_in(summary), tuple(outputs), report, text, page)
