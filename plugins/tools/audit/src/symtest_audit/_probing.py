"""Hooks that repeat each check that passed, on altered copies of what it judged."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Action, Call, Case, Context, Failed, Problem, SymtestError, hookimpl, remove

from . import _alterations
from ._alterations import Alteration

_TOLERANCE = re.compile(r"\b(rtol|atol|data_filter)\b")
_MASK = re.compile(r"\b(ignore|tables|table_regex|structure_only|(start|end)_(line|column))\b")
_NUMERIC = ("csv", "h5", "directory")


@dataclass
class _Watch:
    depth: int = 0


class Prober:
    def __init__(self) -> None:
        self.findings: list[tuple[Case, Problem]] = []
        self.checking: set[tuple[str, str]] = set()
        """The source and id of each test that judged anything."""

    @hookimpl(wrapper=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        watch, case = context.state(self, _Watch), context.case
        subjects: list[Path | int] = []

        def note(subject: Any) -> Any:
            subjects.append(subject)
            return subject

        if outermost := not watch.depth:
            context.observer = note
        watch.depth += 1
        try:
            outcome = yield
            action = context.session.plugins.get(Action, call.action, context)
            if call.check or subjects or action.asserts(call):
                self.checking.add((case.source, case.id))
            if outermost and call.check and subjects and (fault := _fault(call, subjects, context)):
                self.findings.append((case, Problem(fault, call.location)))
            return outcome
        finally:
            watch.depth -= 1


def _fault(call: Call, subjects: list[Path | int], context: Context) -> str | None:
    kept = context.comparison, context.warnings[:], context.attachments[:]
    try:
        if any(isinstance(subject, Path) for subject in subjects):
            return _fault_with_files(call, context)
        named = [int(arg) for arg in call.args if re.fullmatch(r"-?[0-9]{1,9}", arg)]
        others = {0, 1, 2, 255, *named}.difference(subjects)
        if all(_passes(call, context, lambda _, code=code: code) for code in others):  # type: ignore[misc]
            return "this check passes with any code"
        return None
    finally:
        # Some checks leave files for the user, which should show the true result.
        _passes(call, context, lambda subject: subject)
        context.comparison, context.warnings[:], context.attachments[:] = kept


def _fault_with_files(call: Call, context: Context) -> str | None:
    kind = context.comparison.details.get("type", "") if context.comparison else ""
    written = repr((call.args, call.options, call.text))
    filtered = bool(call.options.get("filters")) or "filters=" in written
    negated = call.options.get("negated")
    if negated and call.options.get("operator") == "regex":
        return None  # Only a text that matches could fail it, and we cannot make one up.
    notes = call.options.get("notes", "")
    changed = _survives(call, context, _alterations.changer(notes))
    if changed and filtered and not negated:
        return "the filters hide everything: this check passes when every letter and digit changes"
    # Its own operand is what fails a check that something is absent.
    texts = ["", "altered\n", *map(context.expand, call.args[:1]), *_operand_files(call, context)]
    if changed is not False and all(
        _survives(call, context, _alterations.replaced_by(text)) is not False for text in texts
    ):
        return "this check passes when the output is emptied or changed"
    by_default = kind in _NUMERIC and not filtered and not _MASK.search(written)
    tolerant = kind and (_TOLERANCE.search(written) or by_default)
    if tolerant and _survives(call, context, _alterations.doubler(kind, notes, context)):
        return "the tolerance passes when every number is doubled"
    return None


def _operand_files(call: Call, context: Context) -> list[str]:
    path = context.folder / context.expand(call.args[0]) if call.options.get("from_file") else None
    return [path.read_text("utf-8", "surrogateescape")] if path and path.is_file() else []


def _survives(call: Call, context: Context, alter: Alteration) -> bool | None:
    """None if there was nothing to alter."""
    scratch: list[Path] = []
    copies: list[Path | None] = []

    def swap(subject: Path | int) -> Path | int:
        if isinstance(subject, int):
            return subject
        scratch.append(context.new_folder())
        copies.append(_alterations.altered(subject, alter, scratch[-1]))
        return copies[-1] or subject

    passed = _passes(call, context, swap)
    for folder in scratch:
        remove(folder)
    return passed if any(copies) else None


def _passes(call: Call, context: Context, observer: Callable[[Any], Any]) -> bool:
    context.observer = observer
    try:
        context.perform(call)
    except (Failed, SymtestError):
        return False
    return True
