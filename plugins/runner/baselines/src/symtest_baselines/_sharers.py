"""An update is never made at the cost of another test that has the same baseline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Baseline, Case, Failure, Proposal, Result, Session, Status
from symtest_flags import Facts

from ._claims import Claims, Dispute, resolved

if TYPE_CHECKING:
    from ._splices import Splices
    from ._transaction import Transaction

_NAMED = 3
_CURE = "give each test a baseline of its own, or update with one test selected"


class _Users:
    """Tests, by the baselines that they declare. Most runs never ask, so it is filled in late."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.added = list(cases)
        self._by_baseline: dict[Baseline, list[Case]] = {}

    def of(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Case, str]]:
        """Each test that would see one of these changes, and that change's label."""
        for case in self.added:
            for baseline in {each for call in case.calls() for each in call.baselines}:
                self._by_baseline.setdefault(resolved(baseline), []).append(case)
        self.added = []
        for proposal in proposals:
            changed = resolved(proposal.baseline)
            folders = () if changed.span else Path(changed.path).parents
            for each in (changed, *(Baseline(str(folder)) for folder in folders)):
                yield from ((case, proposal.label) for case in self._by_baseline.get(each, ()))


class _Provisional:
    """An update that a later test may still contradict."""

    def __init__(self, transaction: "Transaction", before: Result, splices: "Splices") -> None:
        """Create it before the update is written, since it saves the old content."""
        from ._applying import held

        self.before = before
        self.objection = ""
        self._transaction = transaction
        self._splices = splices
        self._parts = {each: held(each, splices) for each in before.proposals if each.baseline.span}
        self.baselines = {resolved(each.baseline) for each in before.proposals}

    def undo(self, objection: str) -> None:
        from ._applying import restore

        self.objection = objection
        self._transaction.undo()
        # That leaves a spec alone if another test has updated another part of it since.
        for proposal, content in self._parts.items():
            if content is not None:
                restore(proposal, content, self._splices)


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
        self._claims = Claims()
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
        proposals = (proposal for failure in result.failures for proposal in failure.proposals)
        wanted = [proposal for proposal in proposals if not proposal.baseline.span]
        objection = None
        for other, label in self._content.of(wanted):
            objection = objection or self._disagreement(other, result.case, label)
            if not self._standing:
                break
            if update := self._standing.get(self._session.key(other)):
                self._undo(update, self._disagreement(result.case, other, label))
                self._content.added.append(result.case)
        return objection

    def objection_to_parts(self, result: Result) -> str | None:
        """The same for baselines within specs. Here a test that passes may contradict an update."""
        objection = None
        for dispute in self._claims.add(result):
            claim, opponent = dispute.claim, dispute.opponent
            if self._session.accepts_baselines:
                self._undo_disputed(dispute)
            elif not claim.content:
                self._object_to_pending(dispute)
            # Rival changes may both wait, for the user to choose.
            if claim.content and (self._session.accepts_baselines or not opponent.content):
                objection = objection or self._disagreement(
                    opponent.result.case, result.case, claim.label, passes=not opponent.content
                )
        return objection

    def _undo_disputed(self, dispute: Dispute) -> None:
        claim = dispute.claim
        for update in [
            each for each in self._standing.values() if dispute.baseline in each.baselines
        ]:
            before = update.before
            label = next(
                p.label for p in before.proposals if resolved(p.baseline) == dispute.baseline
            )
            why = self._disagreement(
                claim.result.case, before.case, label, passes=not claim.content
            )
            if not update.objection:
                self._undo(update, why)
            update.objection = why

    def _object_to_pending(self, dispute: Dispute) -> None:
        from ._objections import keep_objection

        # Changes that came after the first test to match have been refused already.
        if len(dispute.opinions[None]) == 1 and Facts.of(self._session).keeps_changes:
            case = dispute.claim.result.case
            for each in (claim for claims in dispute.opinions.values() for claim in claims):
                if each.content:
                    why = self._disagreement(case, each.result.case, each.label)
                    keep_objection(each.result, why, self._session)

    def _undo(self, update: _Provisional, objection: str) -> None:
        """Undoes an update, and those of the tests that relied on it, the latest first."""
        key = self._session.key
        objections = {key(update.before.case): objection}
        undone, seen = [update], set[Baseline]()
        for each in undone:
            fresh = [p for p in each.before.proposals if p.baseline not in seen]
            seen.update(proposal.baseline for proposal in fresh)
            for user, label in self._loaded.of(fresh):
                if key(user) in self._standing and key(user) not in objections:
                    objections[key(user)] = f"it relies on an update of {label}, which was undone"
                    undone.append(self._standing[key(user)])
        for name in [name for name in reversed(self._standing) if name in objections]:
            self._standing.pop(name).undo(objections[name])

    def update(self, result: Result) -> list[str]:
        """Returns warnings. Raises SymtestError, with nothing written, if it cannot be done."""
        from ._applying import apply_in
        from ._splices import Splices
        from ._transaction import Transaction

        key, splices = self._session.key, Splices.of(self._session)
        users = {key(case): (case, label) for case, label in self._loaded.of(result.proposals)}
        self._session.defer((transaction := Transaction()).close)
        own = key(result.case)
        is_shared = own in self._reliers or sum(self._planned[each] for each in users) > 1
        # A script's repeat proposes again what its first run has written.
        is_repeat = own in self._standing and all(p.baseline.span for p in result.proposals)
        update = _Provisional(transaction, result, splices) if is_shared and not is_repeat else None
        apply_in(transaction, result.proposals, self._written, splices)
        if update:
            self._provisional[own] = self._standing[own] = update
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

    def _disagreement(self, other: Case, case: Case, label: str, *, passes: bool = True) -> str:
        if self._session.key(other) == self._session.key(case):
            return f"its runs want different content in {label}; try `symtest stabilize`"
        return disagreement(other, label, passes=passes)


def disagreement(other: Case, label: str, *, passes: bool) -> str:
    verb = "passes with" if passes else "wants"
    return f"{other.name!r} {verb} other content in {label}; {_CURE}"


def _matched_its_baselines(result: Result) -> bool:
    checks = [each for step in result.steps for each in step.outcomes if each.call.baselines]
    return bool(checks) and not any(each.failure for each in checks)


def refused(result: Result, message: str) -> Result:
    refusal = Failure(message, result.failures[0].location, "file_compare")
    return replace(result, failures=(*result.failures, refusal))
