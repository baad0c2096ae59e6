"""A run in the background that writes its news into the table's rows."""

from __future__ import annotations

import threading
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from symtest import Case, Plugins, Reporter, Result, Session, SymtestError
from symtest_explain import summary
from symtest_run import execute

from ._catalog import Row


class LiveRun(Reporter):
    def __init__(self, parent: Session, rows: Sequence[Row]) -> None:
        self.session = Session(
            Plugins(parent.plugins.disabled).activate(), Namespace(**vars(parent.options))
        )
        self.session.accepts_baselines = parent.accepts_baselines
        self.finished = 0
        self.outcome = ""
        self.rows = {(row.case.location, row.case.name): row for row in rows}
        for row in rows:
            row.status = "queued"
        self.thread = threading.Thread(target=self._run, args=(rows,))
        self.thread.start()

    def _run(self, rows: Sequence[Row]) -> None:
        try:
            with self.session as session:
                for source in {row.case.source for row in rows}:
                    session.plugins.hook.symtest_search(session=session, path=Path(source))
                self.outcome = summary(execute(session, [row.case for row in rows], {"tui": self}))
        except (SymtestError, OSError) as error:
            self.outcome = str(error)
        for row in rows:
            if row.status in ("queued", "running"):
                row.status = ""

    def case_started(self, case: Case) -> None:
        self.rows[case.location, case.name].status = "running"

    def case_finished(self, result: Result) -> None:
        self.rows[result.case.location, result.case.name].record(result)
        self.finished += 1
