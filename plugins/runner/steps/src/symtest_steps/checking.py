"""Checking a subject, for every format: take it, filter both sides, compare, propose a baseline.

Text is judged here. `_comparing` judges whole files, and `_paired` a test that runs twice.
"""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

import symtest_comparing as comparing
from symtest import NOTHING, Action, Call, Context, Failed, Proposal, Status
from symtest_comparing import Chain

from . import _operators, _stand_ins
from ._checks import Check
from ._emptiness import check_for_empty_sides
from ._subjects import File, Text, namesake_of
from .sides import Side

_QUICK = ("contains", "equals", "has line", "same lines")
_LEAST_TO_SEARCH = 2
_LEAST_TO_COMPARE = 10
"""Seconds. The first comparison of a run has to load its libraries."""


class CheckSubject(Action):
    def run(self, context: Context, call: Call) -> None:
        def judge(check: Check) -> None:
            Checking(check, context, call.timeout).judge()

        if hasattr(call.request.subject, "alternatives"):
            from ._alternatives import judge_alternatives

            values = call.request.subject.alternatives(context)
            judge_alternatives(call.request, values, judge, context)
        else:
            judge(call.request)


class Checking:
    """One check in one test."""

    def __init__(self, check: Check, context: Context, timeout: float | None = None) -> None:
        self.check = check = _stand_ins.settled(check, context)
        self.timeout = timeout
        self.context = context
        self.filters = Chain.parse(check.filters)
        self.subject = check.subject.files(context)
        self.baseline = NOTHING
        if isinstance(check.expected, File):
            from .expected import expected_path

            self.baseline = expected_path(check.expected, context)
        if check.takes_options:
            self.subject = tuple(map(normal, self.subject))
            self.baseline = normal(self.baseline)
        self.kind = "file_compare" if check.takes_options else ""

    def actual(self) -> Side:
        name = self.check.subject.name
        return Side(name, self.subject, self.check.reading, self.filters, self.context)

    def expected(self) -> Side:
        given = self.check.expected
        source = given.text if isinstance(given, Text) else [self.baseline]
        filters = Chain() if self.check.operator == "matches" else self.filters
        return Side(
            given.written, source, self.check.reading, filters, self.context, is_expected=True
        )

    def request(self) -> comparing.Request | None:
        """The comparator that the check asks for, if it asks for one."""
        if self.check.operator != "compare":
            return None
        baseline, actual = self.expected().original(), self.actual().original()
        options = {**self.check.options, "filters": self.check.filters}
        # An output has no extension, so then the baseline's picks the comparator.
        name = actual if isinstance(self.check.subject, File) else baseline
        if baseline.is_dir() and not actual.exists():
            name = baseline
        if namesake_of(self.check.subject):
            options |= _stand_ins.guessed_type(options, baseline, actual, self.context)
        return comparing.Request.of(baseline, actual, options, self.context, name)

    def proposals(self) -> list[Proposal]:
        """The changes that would make the check hold. Raises UpdateRefused."""
        if self.check.baseline_label is None or self.baseline is NOTHING:
            return []
        from ._proposals import proposals

        stored = self.filters.stored(self.context)
        actual, request = self.actual(), self.request()
        if request and namesake_of(self.check.subject):
            whole = [_stand_ins.embeddable(request, self.context)]
            actual = Side(actual.name, whole, self.check.reading, self.filters, self.context)
        return proposals(self.check, normal(self.baseline), actual, stored, request, self.context)

    def judge(self) -> None:
        """Raises Failed unless the check holds."""
        has_baseline = self.check.baseline_label is not None and self.baseline is not NOTHING
        if has_baseline and self.check.subject.name:
            from .pairing import Pairing

            if pairing := Pairing.of(self.context):
                from ._paired import judge_in_a_pair

                with pairing.checking():
                    judge_in_a_pair(self, pairing)
                return
        self.judge_by_the_baseline()

    def judge_by_the_baseline(self) -> None:
        self._require_own_files()
        _stand_ins.refuse_a_misspelt_stream(self.check.subject, self.subject)
        try:
            with self.time_limit():
                if self.check.takes_options:
                    from ._comparing import judge_files

                    judge_files(self)
                else:
                    self.take_subject()
                    self._judge_text()
        except Failed as failed:
            if failed.failure.status is Status.TIMEOUT:
                failed.failure = replace(failed.failure, fault=True)  # Nothing was judged.
            elif self.check.doubt and not self.check.negated:
                self.context.warn(self.check.doubt)
            if failed.failure.proposals:
                self._note_verdict(matched=False)
            raise
        self._note_verdict(matched=True)

    def time_limit(self) -> AbstractContextManager[None]:
        """A check may take as long as its command, and a little while in any case."""
        check = self.check
        if check.operator in _QUICK and not check.filters and not check.run_query:
            return nullcontext()
        from symtest_deadlines import deadline

        least = _LEAST_TO_COMPARE if check.takes_options else _LEAST_TO_SEARCH
        # A comparator that is given a time of its own keeps to that.
        unlimited = self.timeout is None or "timeout" in check.options
        seconds = None if unlimited else max(self.timeout or 0, least)
        return deadline(self.context, seconds, f"the check of {check.subject.name or 'the result'}")

    def has_subject(self) -> bool:
        return bool(self.check.subject.name) and all(path.exists() for path in self.subject)

    def take_subject(self, *, needs_baseline: bool = True) -> None:
        """Lets tools see or swap the subject. Raises Failed if a needed baseline is absent."""
        if isinstance(self.check.subject, File) and not self.has_subject():
            return  # Reading it will say so.
        self.subject = tuple(map(self.context.observe, self.subject))
        if self.baseline is NOTHING:
            return
        if self.baseline.exists():
            may_be_itself = isinstance(self.check.subject, File) and not self.check.negated
            if may_be_itself and self.baseline.samefile(self.subject[0]):
                self.context.warn(
                    f"{self.check.subject.name} is compared with itself, which cannot fail"
                )
        elif needs_baseline and self.check.baseline_label is not None:
            self.require_text(self.actual())
            name = self.check.expected.written
            message = f"baseline {name} does not exist; --update-baseline creates it"
            raise self.mismatch(message, fault=True)

    def require_text(self, actual: Side, filtered: Path | None = None) -> None:
        """A result with nothing in it neither passes nor becomes a baseline."""
        if self.check.reading.needs_text and comparing.is_blank(filtered or actual.file()):
            raise Failed(f"{actual.name} has no line left to compare", kind=self.kind)

    def mismatch(self, message: str, diff: str = "", *, fault: bool = False) -> Failed:
        """The failure to raise, with the new baseline that would make the check hold."""
        try:
            proposals = self.proposals()
        except comparing.UpdateRefused as refusal:
            message, proposals = f"{message}\n{refusal}", []
        return Failed(message, diff=diff, kind=self.kind, proposals=proposals, fault=fault)

    def _require_own_files(self) -> None:
        if isinstance(self.check.subject, File) or isinstance(self.check.expected, File):
            from ._provenance import require_own_files

            require_own_files(
                self.check, self.subject[0], self.baseline, self._ignores, self.context
            )

    def _ignores(self, entry: str) -> bool:
        request = self.request()
        tree = request.comparator if request else None
        return isinstance(tree, comparing.TreeComparator) and tree.ignores(entry)

    def _note_verdict(self, *, matched: bool) -> None:
        if self.check.baseline_label is not None:
            from .watching import Watch

            if watch := Watch.of(self.context):
                watch.after_check(self.subject[0], self.baseline, matched=matched)

    def _judge_text(self) -> None:
        check, actual = self.check, self.actual()
        if check.run_query:
            result = check.run_query(check.query, actual.text())
            actual = Side(
                f"{actual.name} {check.query}", result, check.reading, Chain(), self.context
            )
        expected = self.expected()
        check_for_empty_sides(check, expected, actual, self.context)
        verdict = _operators.OF_TEXT[check.operator](check, expected, actual, self.context)
        if verdict.holds == check.negated:
            from ._messages import complaint

            raise self.mismatch(complaint(check, actual, verdict.note), verdict.diff)


def normal(path: Path) -> Path:
    return path if path is NOTHING else Path(os.path.normpath(path))
