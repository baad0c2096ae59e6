"""Running tests one at a time, as another runner asks for them."""

import contextlib
import hashlib
from collections.abc import Iterator, Sequence

from symtest import Case, Result, run_case
from symtest_documents import locked, state_folder
from symtest_flags import Facts
from symtest_run import Run, dependencies

from ._scheduler import schedule_here


class OnDemand:
    """A test's dependencies run first, once. Several processes may each have one of these."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._key = run.session.key
        self._cases: dict[str, Case] = {}
        self._needs: dict[str, list[str]] = {}
        self._chained: set[str] = set()
        self._remembered: dict[str, Result] = {}
        self._latest: list[Result] = []

    def add(self, cases: Sequence[Case]) -> None:
        """Make known all the tests of a source, including those that may not be asked for."""
        keys = list(map(self._key, cases))
        self._cases.update(zip(keys, cases, strict=True))
        for index, needed in dependencies(cases).items():
            self._needs[keys[index]] = [keys[other] for other in needed]
            self._chained.update([keys[index], *self._needs[keys[index]]])

    def plan(self, cases: Sequence[Case]) -> list[Case]:
        """Say which will be asked for. Returns those that the plugins leave in the plan."""
        Facts.of(self._run.session).loaded = [*self._cases.values()]
        planned = self._run.plan(cases)
        self._cases.update((self._key(case), case) for case in planned)
        return planned

    def results(self, case: Case) -> list[Result]:
        """Of the test, last, after those of the dependencies that were needed to decide it."""
        session, key = self._run.session, self._key(case)
        cases = self._with_dependencies(key)
        self._latest = []
        with self._turn(cases):
            schedule_here(session, cases, self, lambda each, _slot: self._result(each))
        return sorted(self._latest, key=lambda result: self._key(result.case) == key)

    def started(self, case: Case) -> None:
        if self._key(case) not in self._remembered:
            self._run.started(case)

    def finished(self, result: Result) -> Result:
        if (key := self._key(result.case)) not in self._remembered:
            result = self._run.finished(result)
            if key in self._chained:
                self._remembered[key] = result
        self._latest.append(result)
        return result

    def _result(self, case: Case) -> Result:
        return self._remembered.get(self._key(case)) or run_case(self._run.session, case)

    def _with_dependencies(self, key: str) -> list[Case]:
        """Those of a test that has run are left out."""
        keys, seen = [key], {key}
        for each in keys:
            if each not in self._remembered:
                keys += (further := [k for k in self._needs.get(each, ()) if k not in seen])
                seen.update(further)
        return [self._cases[each] for each in reversed(keys)]

    @contextlib.contextmanager
    def _turn(self, cases: Sequence[Case]) -> Iterator[None]:
        """Other processes may want the same locks, or other tests of the same chain."""
        names = {lock for case in cases for lock in case.needs.locks}
        names |= {case.source for case in cases if self._key(case) in self._chained}
        with contextlib.ExitStack() as held:
            for name in sorted(names):
                folder = state_folder(self._run.session.workspace) / "locks"
                held.enter_context(locked(folder / hashlib.sha256(name.encode()).hexdigest()[:16]))
            yield
