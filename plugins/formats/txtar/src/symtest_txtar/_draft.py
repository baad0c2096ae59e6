"""A script in the course of being parsed, and what its lines share."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal

import symtest_steps as steps
from symtest import Baseline, Call, Location, Suite, SymtestError
from symtest_steps import File, Stream, Subject, Text
from symtest_steps.expected import Choices, baseline_choices

from . import words
from ._settings import Settings
from .archive import Section
from .words import SPELLING, first_word

HEADER = r"([!#-'*+.0-9A-Z^-z|~-]+)"
Kind = Literal["command", "http", "stub", "received"]
"""Of the lines that later lines may amend or check."""
_NEEDS = {
    "command": "a command",
    "http": "an http line",
    "received": "a 'server ... received' line",
}


class Draft:
    def __init__(self, settings: Settings, sections: Mapping[str, Section], suite: Suite) -> None:
        self.tags: list[str] = []
        self.fixtures = list(settings.fixtures)
        self.settings = settings
        self.sections = sections
        self.suite = suite
        self.captured = {"work"} - settings.project.constants.keys()
        """The variables that only a run can give."""
        self.sampled: set[str] = set()
        """The variables whose values the parse has depended on."""
        self.of_variant: Collection[str] = ()
        """The variables of `matrix` and `each`."""
        self.spare_baselines: set[str] = set()
        """Those that a list names for other machines."""
        self.choices: list[Choices] = []
        self.named_filters: list[tuple[str, Location]] = []
        self.filters: list[str] = []
        self.has_moved = False
        self.exit_place: Location | None = None
        self.text = ""
        self.place = Location("")
        self._calls: list[Call] = []
        self._latest: dict[Kind, int | None] = {}
        """The index of the latest call of each kind; None if its line was invalid."""
        self._exit_checks: dict[int, Call] = {}
        """What follows each command whose exit code no line has checked."""
        self._above: Kind | None = None
        self._open: Kind | None = None
        self._http_since_command = False

    def start_line(self, text: str, place: Location) -> None:
        self.text, self.place = text, place
        self._above, self._open = self._open, None

    def calls(self) -> Iterator[Call]:
        for index, call in enumerate(self._calls):
            yield call
            if index in self._exit_checks:
                yield self._exit_checks[index]

    def begin(self, kind: Kind, *, amendable: bool = True) -> None:
        """Called first, so that lines below an invalid one are not blamed for it too."""
        self._latest[kind] = None
        self._open = kind if amendable else None
        if kind in ("command", "http"):
            self._http_since_command = kind == "http"

    def add(self, call: Call, kind: Kind | None = None) -> None:
        if kind:
            self._latest[kind] = len(self._calls)
        self._calls.append(call)

    def add_command(self, call: Call, *, must_pass: bool = False) -> None:
        follower = (
            steps.must_exit_with(0, self.place)
            if must_pass
            else steps.warn_of_exit_code(self.place)
        )
        self._exit_checks[len(self._calls)] = follower
        self.add(call, "command")

    def call(self, action: str, *args: str, request: Any = None, check: str = "") -> Call:
        marked = tuple(map(self.mark, args))
        timeout = self.settings.timeout
        return Call(action, self.place, marked, {}, self.text, check, timeout, request=request)

    def require(self, kind: Kind) -> None:
        """For a line that looks at the latest action of that kind."""
        if kind not in self._latest:
            raise SymtestError(f"this check needs {_NEEDS[kind]} above it")
        if kind == "command" and self._http_since_command:
            self.suite.warn("this sees the last command, not the http line above it", self.place)

    def require_above(self, kind: Kind, what: str) -> None:
        """For a line that amends the action right above it."""
        if self._above != kind:
            raise SymtestError(f"{first_word(self.text)[0]!r} belongs directly under {what}")
        self._open = None if kind == "command" else kind

    def request(self, kind: Kind) -> Any:
        """Of the latest call of that kind; None if there is none to amend."""
        index = self._latest[kind]
        return None if index is None else self._calls[index].request

    def amend(self, kind: Kind, **changes: Any) -> None:
        index, request = self._latest[kind], self.request(kind)
        if index is not None and request and not isinstance(request, steps.Input):
            self._calls[index] = replace(self._calls[index], request=request._replace(**changes))

    def feed(self, stdin: File | Text) -> None:
        """Give the latest command its input, or the plugin's action that stands for one."""
        if self.request("command"):
            self.amend("command", stdin=stdin)
        elif (index := self._latest["command"]) is not None:
            self._calls[index] = replace(self._calls[index], request=steps.Input(stdin))

    def note_exit_code_checked(self) -> None:
        if (index := self._latest["command"]) is not None:
            self._exit_checks.pop(index, None)

    def mark(self, template: str) -> str:
        """Raises SymtestError for a variable that will have no value."""
        project = self.settings.project
        for name in SPELLING.names(template) if "$" in template else ():
            if name not in self.captured and name not in project.constants:
                running = [spec.name for spec in project.fixtures(self.fixtures, self.place)]
                project.check_reference(name, running, self.place, self.captured)
        return SPELLING.mark(template)

    def sample(self, template: str) -> str:
        """With a stand-in for each value that only a run can give."""
        if "$" not in self.mark(template):
            return template
        constants = self.settings.project.constants
        values = {
            name: "1" if name in self.captured else constants.get(name, "1")
            for name in SPELLING.names(template)
        }
        self.sampled.update(values)
        return SPELLING.fill(template, values)

    def as_far_as_known(self, text: str) -> str:
        """With the constants filled in, for text that need not be a valid template."""
        if "$" not in text:
            return text
        self.sampled.update(SPELLING.names(text))
        return SPELLING._replace(strict=False).fill(text, self.settings.project.constants)

    def is_constant(self, template: str) -> bool:
        return "$" not in template or all(
            name in self.settings.project.constants and name not in self.captured
            for name in SPELLING.names(template)
        )

    def operand(self, text: str, quotes: str = "'") -> File | Text:
        operand = words.operand(text, quotes)
        self.mark(operand.written)
        return operand

    def chosen(self, written: str) -> str:
        """The baseline that a list of them, `{platform}` or `{arch}` comes to here."""
        if not re.search(r"^\[|(?<!\$)\{", written) or not self.is_constant(written):
            return written

        def exists(name: str) -> bool:
            if os.path.isabs(name := words.normal_path(name)):
                return os.path.lexists(name)
            return any(f"{each}/".startswith(f"{name}/") for each in self.sections)

        names = baseline_choices(self.sample(written), exists)
        self.choices.append(Choices(self.sample(written)))
        self.spare_baselines.update(map(words.normal_path, names[1:]))
        return self.mark(names[0].replace("$", "$$"))

    def actual(self, name: str) -> Subject:
        """A file, or what `@stdout` and its kin stand for."""
        subject = steps.subject_named(name)
        if isinstance(subject, Stream) and name not in self.sections:
            self.require("command")
            if subject.name != "output":
                self.amend("command", one_stream=False)
        return subject

    def baseline(self, name: str) -> Baseline | None:
        if section := self.sections.get(name := words.normal_path(name)):
            return Baseline(section.spec, section.span)
        return Baseline(os.path.normpath(name)) if os.path.isabs(name) else None


def parts(pattern: str, text: str, usage: str) -> tuple[str, ...]:
    if not (match := re.fullmatch(pattern, text, re.DOTALL)):
        raise SymtestError(f"usage: {usage}")
    return match.groups("")
