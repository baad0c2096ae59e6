"""Colour and a live progress line. Imported only for a terminal, since rich is slow to load."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from symtest import Case, Result
from symtest_explain import printable

from ._text import Row

_SHOWN_RUNNING = 8


class Terminal:
    def __init__(self, stream: TextIO, total: int) -> None:
        self._console = Console(file=stream)
        self._total = total
        self._done = self._failed = 0
        self._running: list[tuple[Case, float]] = []
        self._live = Live(
            console=self._console,
            get_renderable=self._progress,
            transient=True,
            refresh_per_second=10,
        )
        self._live.start()

    def started(self, case: Case) -> None:
        self._running = [*self._running, (case, time.monotonic())]

    def finished(self, result: Result) -> None:
        running = [_identity(case) for case, _ in self._running]
        if (ended := _identity(result.case)) in running:
            index = running.index(ended)
            self._running = self._running[:index] + self._running[index + 1 :]
        self._done += 1
        self._failed += result.status.fails_run

    def print(self, rows: Iterable[Row]) -> None:
        self._console.print(Text("\n").join(Text.assemble(*row) for row in rows), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()

    def _progress(self) -> Group:
        colour = "red" if self._failed else "green"
        bar = Table.grid(padding=(0, 1))
        bar.add_row(
            ProgressBar(self._total, self._done, width=30, complete_style=colour),
            Text(
                f"{self._done}/{self._total}" + (f", {self._failed} failed" if self._failed else "")
            ),
        )
        running = [
            Text(
                f"  {time.monotonic() - since:5.1f} s  {printable(case.name)}", "dim", no_wrap=True
            )
            for case, since in self._running[:_SHOWN_RUNNING]
        ]
        return Group(bar, *running)


def _identity(case: Case) -> tuple[str, str, int]:
    """A result's case is another object if the test has set a secret that is in it."""
    return case.source, case.id, case.namesake
