"""An update is never made at the cost of another test that has the same baseline."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Case, Failure, Proposal, Result, Session, Status
from symtest_flags import Facts

if TYPE_CHECKING:
    from ._transaction import Transaction

_NAMED = 3


class _Users:
    """Tests, by the baselines that they declare. Most runs never ask, so it is filled in late."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.added = list(cases)
        self._by_path: dict[Path, list[Case]] = {}

    def of(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Case, str]]:
        """Each test that would see one of these changes, and that change's label."""
        for case in self.added:
            declared = {each for call in case.calls() for each in call.baselines if not each.span}
            for baseline in declared:
                self._by_path.setdefault(Path(os.path.realpath(baseline.path)), []).append(case)
        self.added = []
        for proposal in proposals:
            path = Path(os.path.realpath(proposal.baseline.path))
            for above in (path, *path.parents):
                yield from ((case, proposal.label) for case in self._by_path.get(above, ()))


class _Provisional:
    """An update that a later test may still contradict."""

    def __init__(self, transaction: "Transaction", before: Result) -> None:
        self.transaction = transaction
        self.before = before
        self.objection = ""


class Sharers:
    """What one run knows of who relies on which baseline."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._content = _Users()
        """Tests that have matched their baselines, or have been given new ones."""
        self._loaded = _Users(Facts.of(session).loaded)
        self._planned: Counter[str] = Counter()
        self._provisional: dict[str, _Provisional] = {}
        self._standing: dict[str, _Provisional] = {}
        """Those of them that have not been undone."""
        self._reliers: dict[str, str] = {}
        """For each test that uses one of their baselines, its label."""
        self._receipts: dict[str, Path] = {}
        self._written: dict[Path, str | None] = {}

    @classmethod
    def of(cls, session: Session) -> "Sharers":
        return session.shared(cls, lambda: cls(session))

    def plan(self, cases: Sequence[Case]) -> None:
        self._planned.update(map(self._session.key, cases))
        self._loaded.added += cases  # They may have been loaded in another session.

    def note(self, result: Result) -> None:
        if result.status is Status.PASSED or _matched_its_baselines(result):
            self._content.added.append(result.case)
        elif result.status is Status.SKIPPED:
            label = self._standing and self._reliers.get(self._session.key(result.case))
            if label:
                self._session.warn(
                    f"{result.case.name!r} was skipped, and uses the updated {label}"
                )

    def objection(self, result: Result) -> str | None:
        """Why its mismatches must not be accepted. An update that they contradict is undone."""
        if result.case.expected_failure is not None:
            return None
        wanted = [proposal for failure in result.failures for proposal in failure.proposals]
        objection = None
        for other, label in self._content.of(wanted):
            objection = objection or self._disagreement(other, result.case, label)
            if not self._standing:
                break
            if update := self._standing.get(self._session.key(other)):
                self._undo(update, self._disagreement(result.case, other, label))
                self._content.added.append(result.case)
        return objection

    def _undo(self, update: _Provisional, objection: str) -> None:
        """The updates of tests that relied on it go first."""
        del self._standing[self._session.key(update.before.case)]
        for user, label in self._loaded.of(update.before.proposals):
            if later := self._standing.get(self._session.key(user)):
                self._undo(later, f"it relies on an update of {label}, which was undone")
        update.transaction.undo()
        update.objection = objection

    def update(self, result: Result) -> list[str]:
        """Returns warnings. Raises SymtestError, with nothing written, if it cannot be done."""
        from ._applying import apply_in
        from ._transaction import Transaction

        key = self._session.key
        users = {key(case): (case, label) for case, label in self._loaded.of(result.proposals)}
        self._session.defer((transaction := Transaction()).close)
        if self._planned[own := key(result.case)] > 1:
            # A repeat must tell the first run's change to its spec from a user's edit.
            self._receipts.setdefault(own, self._session.new_path())
        apply_in(transaction, result.proposals, self._written, self._receipts.get(own))
        if own in self._reliers or sum(self._planned[each] for each in users) > 1:
            self._provisional[own] = self._standing[own] = _Provisional(transaction, result)
            self._reliers |= {each: label for each, (_, label) in users.items()}
        else:
            transaction.close()
        left_out = [users[each] for each in users if each not in self._planned][:_NAMED]
        return [
            f"{case.name!r} uses {label} too, and is not in this run" for case, label in left_out
        ]

    def is_provisional(self, result: Result) -> bool:
        """If so, it should be reported only after the last test, as `final` then gives it."""
        return bool(result.updated) and self._session.key(result.case) in self._provisional

    def final(self, result: Result) -> Result:
        update = self._provisional[self._session.key(result.case)]
        return (
            refused(update.before, f"not updated: {update.objection}")
            if update.objection
            else result
        )

    def _disagreement(self, other: Case, case: Case, label: str) -> str:
        if self._session.key(other) == self._session.key(case):
            return f"its runs want different content in {label}; try `symtest stabilize`"
        cure = "give each test a baseline of its own, or update with one test selected"
        return f"{other.name!r} passes with other content in {label}; {cure}"


def _matched_its_baselines(result: Result) -> bool:
    checks = [each for step in result.steps for each in step.outcomes if each.call.baselines]
    return bool(checks) and not any(each.failure for each in checks)


def refused(result: Result, message: str) -> Result:
    refusal = Failure(message, result.failures[0].location, "file_compare")
    return replace(result, failures=(*result.failures, refusal))
