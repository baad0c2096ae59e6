"""A run in the background that writes its news into the table's rows."""

from __future__ import annotations

import threading
from collections.abc import Sequence

from symtest import Case, Reporter, Result, SymtestError
from symtest_explain import summary
from symtest_run import Run
from symtest_secrets import shown

from ._catalog import Row


class LiveRun(Reporter):
    def __init__(self, run: Run, rows: Sequence[Row]) -> None:
        self.session = run.session
        self.finished = 0
        self.outcome = ""
        self.rows = {run.session.key(row.case): row for row in rows}
        for row in rows:
            row.status = "queued"
        self.thread = threading.Thread(target=self._run, args=(run, rows))
        self.thread.start()

    def _run(self, run: Run, rows: Sequence[Row]) -> None:
        try:
            with run.session:
                cases = run.adopt(row.case for row in rows)
                self.outcome = summary(run.execute(cases, {"tui": self}))
        except (SymtestError, OSError) as error:
            self.outcome = shown(str(error), self.session)
        for row in rows:
            if row.status in ("queued", "running"):
                row.status = ""

    def case_started(self, case: Case) -> None:
        self.rows[self.session.key(case)].status = "running"

    def case_finished(self, result: Result) -> None:
        self.rows[self.session.key(result.case)].record(result)
        self.finished += 1
