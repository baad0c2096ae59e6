"""Checking a subject, for every format: take it, filter both sides, compare, propose a baseline."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from symtest import (
    NOTHING,
    Action,
    Call,
    Comparison,
    Context,
    Failed,
    PluginError,
    Proposal,
    Status,
    SymtestError,
)
from symtest_comparing import Chain, Request, TreeComparator, UpdateRefused, is_blank
from symtest_explain import Evidence
from symtest_secrets import scrub_at_the_end

from . import _operators, _stand_ins
from ._checks import Check
from ._emptiness import mind_empty_sides
from ._subjects import File, Repeated, Text, namesake_of
from .expected import expected_path
from .pairing import Pairing
from .sides import Side

_QUICK = ("contains", "equals", "has line", "same lines")
_LEAST_TO_SEARCH = 2
_LEAST_TO_COMPARE = 10
"""Seconds. The first comparison of a run has to load its libraries."""


class CheckSubject(Action):
    def run(self, context: Context, call: Call) -> None:
        def judge(check: Check) -> None:
            Checking(check, context, call.timeout).judge()

        if isinstance(call.request.subject, Repeated):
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
            self.baseline = expected_path(check.expected, context)
        if check.takes_options:
            self.subject = tuple(map(_normal, self.subject))
            self.baseline = _normal(self.baseline)
        self._kind = "file_compare" if check.takes_options else ""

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

    def request(self) -> Request | None:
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
        return Request.of(baseline, actual, options, self.context, name)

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
        return proposals(self.check, _normal(self.baseline), actual, stored, request, self.context)

    def judge(self) -> None:
        """Raises Failed unless the check holds."""
        has_baseline = self.check.baseline_label is not None and self.baseline is not NOTHING
        if has_baseline and self.check.subject.name and (pairing := Pairing.of(self.context)):
            with pairing.checking():
                self._judge_in_a_pair(pairing)
        else:
            self._judge()

    def _judge_in_a_pair(self, pairing: Pairing) -> None:
        """The stored baseline plays no part."""
        name, is_file = self.check.subject.name, isinstance(self.check.subject, File)
        actual = _normal(self.subject[0]) if is_file else None
        if pairing.is_reference:
            self.baseline = pairing.new_baseline(self.baseline.name, actual)
        else:
            self.baseline = pairing.baseline()
        called = f"the reference run's {name}"
        if not self.check.takes_options:  # Those messages say "the file" before it.
            called = f"{name} from the reference run"
        self.check = self.check._replace(expected=File(called), baseline_label=None)
        _stand_ins.mind_spelling(self.check.subject, self.subject)
        if actual:
            pairing.require_written(name, actual, self._entries(actual))
        if pairing.is_reference:
            with self._time_limit():
                self._keep()
        else:
            self._judge()

    def _entries(self, actual: Path) -> list[str]:
        """Those that are compared, if it is a folder."""
        if not actual.is_dir():
            return []
        request = self.request()
        if request and isinstance(request.comparator, TreeComparator):
            return request.comparator.names(actual)
        return [path.relative_to(actual).as_posix() for path in actual.rglob("*")]

    def _keep(self) -> None:
        from ._keeping import keep_file, keep_folder
        from ._proposals import new_content
        from ._provenance import refuse_special

        if not self._has_subject():
            raise Failed(f"{self.check.subject.name} does not exist", kind=self._kind)
        refuse_special(self.check, self.subject[0])
        actual = self.actual()
        if (original := actual.original()).is_dir():
            keep_folder(original, self._entries(original), self.baseline)
            return
        self._require_text(actual, None)
        stored, request = self.filters.stored(self.context), self.request()
        content = new_content(self.check, self.baseline, actual, stored, request, self.context)
        keep_file(content, self.baseline)

    def _judge(self) -> None:
        self._require_own_files()
        _stand_ins.mind_spelling(self.check.subject, self.subject)
        try:
            with self._time_limit():
                if self.check.takes_options:
                    self._judge_files()
                else:
                    self._take_subject()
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

    def _time_limit(self) -> AbstractContextManager[None]:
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

    def _require_own_files(self) -> None:
        if isinstance(self.check.subject, File) or isinstance(self.check.expected, File):
            from ._provenance import require_own_files

            require_own_files(
                self.check, self.subject[0], self.baseline, self._ignores, self.context
            )

    def _ignores(self, entry: str) -> bool:
        request = self.request()
        tree = request.comparator if request else None
        return isinstance(tree, TreeComparator) and tree.ignores(entry)

    def _note_verdict(self, *, matched: bool) -> None:
        if self.check.baseline_label is not None:
            from .watching import Watch

            if watch := Watch.of(self.context):
                watch.after_check(self.subject[0], self.baseline, matched=matched)

    def _has_subject(self) -> bool:
        return bool(self.check.subject.name) and all(path.exists() for path in self.subject)

    def _take_subject(self, *, needs_baseline: bool = True) -> None:
        if isinstance(self.check.subject, File) and not self._has_subject():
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
            self._require_text(self.actual(), None)
            name = self.check.expected.written
            message = f"baseline {name} does not exist; --update-baseline creates it"
            raise self._mismatch(message, fault=True)

    def _mismatch(self, message: str, diff: str = "", *, fault: bool = False) -> Failed:
        try:
            proposals = self.proposals()
        except UpdateRefused as refusal:
            message, proposals = f"{message}\n{refusal}", []
        return Failed(message, diff=diff, kind=self._kind, proposals=proposals, fault=fault)

    def _judge_text(self) -> None:
        check, actual = self.check, self.actual()
        if check.run_query:
            result = check.run_query(check.query, actual.text())
            actual = Side(
                f"{actual.name} {check.query}", result, check.reading, Chain(), self.context
            )
        expected = self.expected()
        mind_empty_sides(check, expected, actual, self.context)
        verdict = _operators.OF_TEXT[check.operator](check, expected, actual, self.context)
        if verdict.holds == check.negated:
            from ._messages import complaint

            raise self._mismatch(complaint(check, actual, verdict.note), verdict.diff)

    def _judge_files(self) -> None:
        check, context = self.check, self.context
        names = check.subject.name or None, check.expected.written or None
        try:
            request = self.request()
        except SymtestError as error:
            context.comparison = Evidence(check.options.get("type"), *names).onto(Comparison())
            # A mistake in the spec is not the failure that `expected_failure` excuses.
            raise PluginError(str(error)) from None
        self.filters = request.filters if request else self.filters
        named = Evidence(request.type if request else "text", *names)
        context.comparison = named.onto(Comparison())
        diff_file = Path(f"{self.subject[0]}{check.copies.diff}") if check.copies else None
        if diff_file:
            diff_file.unlink(missing_ok=True)
        self._take_subject(needs_baseline=request is None or request.comparator.needs_files)
        context.comparison = found = named.onto(self._compare(request))
        if found.identical:
            return
        if diff_file:
            diff_file.write_text(found.diff or f"{found.summary}\n", "utf-8", "surrogateescape")
            scrub_at_the_end(diff_file, self.context)
        if not self._has_subject() or not named.baseline:
            raise Failed(f"the {named.type} comparison failed", kind=self._kind)
        raise self._mismatch(f"{named.actual} differs from {named.baseline}")

    def _compare(self, request: Request | None) -> Comparison:
        try:
            if request:
                request = request._replace(actual=self.actual().original())
                request.require_files()
                request = request.opened(self.context)
                sides = self._filtered(request.encoding, request if request.packed else None)
                if namesake_of(self.check.subject):
                    return _stand_ins.compared(
                        self.check.subject.name, request, sides, self.context
                    )
                return request.compare(*sides, self.context)
            if not self._has_subject():
                raise Failed(f"{self.check.subject.name} does not exist", kind=self._kind)
            names = self.check.expected.written, self.check.subject.name
            return _operators.same_lines(*self._filtered("utf-8"), names)
        except PluginError:
            raise
        except (SymtestError, OSError, UnicodeError) as error:
            fault = self.context.case.expected_failure is not None and not self._can_judge(request)
            raise Failed(f"cannot compare: {error}", kind=self._kind, fault=fault) from None

    def _can_judge(self, request: Request | None) -> bool:
        """Whether the trouble is the actual file's alone, and so a wrong result like any other."""
        if request is None or not request.comparator.needs_files:
            return request is None and self.baseline.is_file()
        try:
            return request._replace(actual=self.baseline).run(self.context).identical
        except (SymtestError, OSError):
            return False

    def _filtered(self, encoding: str, opened: Request | None = None) -> tuple[Path, Path]:
        """The baseline and the actual file, as they are compared."""
        old_copy = new_copy = None
        if copies := self.check.copies:
            old_copy = self.context.folder / f"{self.baseline.name}{copies.expected}"
            new_copy = self.context.folder / f"{self.subject[0].name}{copies.actual}"
            scrub_at_the_end(old_copy, self.context)
            scrub_at_the_end(new_copy, self.context)
        actual, expected = self.actual(), self.expected()
        if opened:
            actual, expected = actual.read_from(opened.actual), expected.read_from(opened.baseline)
        self._require_text(actual, new := actual.file(new_copy, encoding))
        old = expected.file(old_copy, encoding)
        if self.check.reading.needs_text and is_blank(old):
            raise self._mismatch(f"{expected.name} has no line left to compare")
        return old, new

    def _require_text(self, actual: Side, filtered: Path | None) -> None:
        """A result with nothing in it neither passes nor becomes a baseline."""
        if self.check.reading.needs_text and is_blank(filtered or actual.file()):
            raise Failed(f"{actual.name} has no line left to compare", kind=self._kind)


def _normal(path: Path) -> Path:
    return path if path is NOTHING else Path(os.path.normpath(path))
