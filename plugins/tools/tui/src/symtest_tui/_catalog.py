"""The tests on show, with what is known of each."""

from __future__ import annotations

from dataclasses import dataclass

from symtest import Case, Result
from symtest_explain import explain_text
from symtest_run import Run
from symtest_run.find import search, searchable
from symtest_state.last_run import last_verdicts


@dataclass
class Row:
    case: Case
    status: str = ""
    seconds: float | None = None
    failure: str = ""

    def record(self, result: Result) -> None:
        self.status, self.seconds = result.status.value, result.duration
        self.failure = explain_text(result) if result.status.fails_run else result.reason


class Catalog:
    """Raises SymtestError if a spec is invalid."""

    def __init__(self, run: Run) -> None:
        verdict = last_verdicts(run.session)
        self.rows = [Row(case, *verdict(case)) for case in run.choose()]
        self._texts = [searchable(row.case) for row in self.rows]

    def matching(self, pattern: str, mode: str) -> list[Row]:
        return (
            [self.rows[index] for index in search(self._texts, pattern, mode)]
            if pattern
            else self.rows
        )
