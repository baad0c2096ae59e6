from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from symtest import Case, Report, Reporter, Result, Session, Status
from symtest_explain import report_path, write_report
from symtest_flags import Flags

from ._text import Row, closing, plain, verdict

if TYPE_CHECKING:
    from ._terminal import Terminal

_LISTED_ON_A_TERMINAL = 100
"""In a longer run, the progress bar stands for plain passes."""


class Console(Reporter):
    _terminal: Terminal | None = None

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--text-report", metavar="FILE", help="save the console's report")

    def start(self, session: Session, cases: Sequence[Case]) -> None:
        flags = Flags.of(session)
        self._stream = sys.stderr if flags.stdout_is_taken else sys.stdout
        self._lists_passes, self._is_verbose = True, flags.verbose
        if self._stream.isatty():
            from ._terminal import Terminal

            self._terminal = Terminal(self._stream, len(cases))
            self._lists_passes = flags.verbose or len(cases) <= _LISTED_ON_A_TERMINAL

    def case_started(self, case: Case) -> None:
        if self._terminal:
            self._terminal.started(case)

    def case_finished(self, result: Result) -> None:
        if self._terminal:
            self._terminal.finished(result)
        if not (rows := list(verdict(result, verbose=self._is_verbose))):
            return
        if self._lists_passes or result.status is not Status.PASSED or result.flaky or rows[1:]:
            self._print(rows)

    def finish(self, session: Session, report: Report) -> None:
        if self._terminal:
            self._terminal.close()
        if path := report_path(session, "text_report"):
            rows = [row for result in report.results for row in verdict(result)]
            rows += closing(report, session, stored=True)
            write_report(path, "".join(map(plain, rows)).encode())
        self._print(closing(report, session))

    def _print(self, rows: Iterable[Row]) -> None:
        if self._terminal:
            self._terminal.print(rows)
        else:
            self._stream.write("".join(map(plain, rows)))
            self._stream.flush()
