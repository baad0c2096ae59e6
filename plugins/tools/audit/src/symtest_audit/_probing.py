"""Hooks that repeat each check that passed, on altered copies of what it judged."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

from symtest import Action, Call, Case, Context, Failed, Problem, SymtestError, hookimpl, remove
from symtest_comparing import PatternComparator, Request
from symtest_comparing.noise import DOUBLED, double_numbers, names_a_tolerance
from symtest_steps import Check
from symtest_steps.checking import Checking
from symtest_steps.compare import Masked, check_of

from ._alterations import Alteration, differ, replaced_by, scrambled

Subject = Path | int


class Prober:
    def __init__(self) -> None:
        self.findings: list[tuple[Case, Problem]] = []
        self.checking: set[str] = set()
        """The key of each test that judged anything."""

    @hookimpl(wrapper=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        in_progress: list[Call] = context.state(self, list)
        subjects: list[Subject] = []

        def note(subject: Subject) -> Subject:
            subjects.append(subject)
            return subject

        if outermost := not in_progress:
            context.observer = note
        in_progress.append(call)
        try:
            outcome = yield
            action = context.session.plugins.get(Action, call.action, context)
            if call.check or subjects or action.asserts(call):
                self.checking.add(context.session.key(context.case))
            if (
                outermost
                and call.check
                and subjects
                and (fault := _Probe(call, context).fault(subjects))
            ):
                self.findings.append((context.case, Problem(fault, call.location)))
            return outcome
        finally:
            in_progress.pop()


class _Probe:
    def __init__(self, call: Call, context: Context) -> None:
        self.call = call
        self.context = context

    def fault(self, subjects: list[Subject]) -> str | None:
        context = self.context
        kept = context.comparison, context.warnings[:], context.attachments[:]
        try:
            if any(isinstance(subject, Path) for subject in subjects):
                return self._fault_with_files()
            return self._fault_with_codes(subjects)
        finally:
            # Some checks leave files for the user, which should show the true result.
            self._passes(lambda subject: subject)
            context.comparison, context.warnings[:], context.attachments[:] = kept

    def _fault_with_codes(self, subjects: list[Subject]) -> str | None:
        named = [int(arg) for arg in self.call.args if re.fullmatch(r"-?[0-9]{1,9}", arg)]
        for code in {0, 1, 2, 255, *named}.difference(subjects):
            if not self._passes(_always(code)):
                return None
        return "this check passes with any code"

    def _fault_with_files(self) -> str | None:
        # Another plugin's check says nothing of itself, so only its first argument is known.
        check = check_of(self.call, self.context)
        if check and check.negated and check.operator in ("matches", "fits pattern"):
            return None  # Only a text that matches could fail it, and we cannot make one up.
        changed = self._survives(scrambled(check.reading.notes if check else ""))
        if changed and (masks := self._masks(check)):
            return (
                f"the {masks} hide everything:"
                " this check passes when every letter and digit changes"
            )
        # Its own operand is what fails a check that something is absent.
        texts = ["", "altered\n", *self.call.args[:1]]
        if check and check.negated:
            texts.append(Checking(check, self.context).expected().text())
        if changed is not False and all(
            self._survives(replaced_by(text)) is not False for text in texts
        ):
            return "this check passes when the output is emptied or changed"
        return self._fault_with_tolerance(check) if check else None

    def _masks(self, check: Check | None) -> str:
        """What lets parts of its subject vary."""
        if check is None or check.negated:
            return self.call.request.masks if isinstance(self.call.request, Masked) else ""
        masks = ["filters"] if check.filters else []
        request = Checking(check, self.context).request()
        comparator = request.comparator if request else None
        if check.operator == "fits pattern" or isinstance(comparator, PatternComparator):
            masks.append("wildcards")
        return " and ".join(masks)

    def _fault_with_tolerance(self, check: Check) -> str | None:
        checking = Checking(check, self.context)
        if (request := checking.request()) is None or not request.actual.exists():
            return None
        copy = self.context.new_folder() / request.actual.name
        try:
            change = _exaggerate(check, request, copy, self.context)
            if change and self._shows(copy, checking) and self._passes(_always(copy)):
                return f"the tolerance passes when {change}"
            return None
        finally:
            remove(copy.parent)

    def _shows(self, copy: Path, checking: Checking) -> bool:
        """Whether the copy still differs from the subject after the check's filters."""
        altered = Checking(checking.check, self.context)
        altered.subject = (copy,)
        return differ(checking.actual().file(), altered.actual().file())

    def _survives(self, alter: Alteration) -> bool | None:
        """None if there was nothing to alter."""
        scratch: list[Path] = []
        changed = False

        def swap(subject: Subject) -> Subject:
            nonlocal changed
            if isinstance(subject, int) or not subject.exists():
                return subject
            scratch.append(self.context.new_folder())
            alter(subject, copy := scratch[-1] / subject.name)
            changed = changed or differ(subject, copy)
            return copy

        passed = self._passes(swap)
        for folder in scratch:
            remove(folder)
        return passed if changed else None

    def _passes(self, observer: Callable[[Subject], Subject]) -> bool:
        self.context.observer = observer
        try:
            self.context.perform(self.call)
        except (Failed, SymtestError):
            return False
        return True


def _always(value: Subject) -> Callable[[Subject], Subject]:
    return lambda _subject: value


def _exaggerate(check: Check, request: Request, target: Path, context: Context) -> str:
    comparator = request.comparator
    change = request.exaggerate(target, context)
    if change is not None:
        return change
    # The entry points `symtest.doublers` are an older way to say it, which changes a file in place.
    if double := context.session.plugins.load("doubler", request.type):
        shutil.copyfile(request.actual, target)
        double(target)
        return DOUBLED
    # It does not say, but its tolerance may be spelt as it is for all of ours.
    if names_a_tolerance(check.options) and comparator.compares_lines and request.actual.is_file():
        return double_numbers(request.actual, target)
    return ""
