"""A script in the course of being parsed, and what its lines share."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from symtest import Baseline, Call, Location, Suite, SymtestError

from . import words
from ._settings import Settings
from .archive import Section
from .words import Operand, first_word

HEADER = r"([!#-'*+.0-9A-Z^-z|~-]+)"
_NEEDS = {
    "command": "a command",
    "http": "an http line",
    "received": "a 'server ... received' line",
}


class Draft:
    def __init__(
        self, settings: Settings, path: str, sections: Mapping[str, Section], suite: Suite
    ) -> None:
        self.calls: list[Call] = []
        self.tags: list[str] = []
        self.fixtures = list(settings.fixtures)
        self.settings = settings
        self.path = path
        self.sections = sections
        self.suite = suite
        self.captured: set[str] = set()
        self.named_filters: list[tuple[str, Location]] = []
        self.filters: list[str] = []
        self.latest: dict[str, dict[str, Any]] = {}
        """The options of the latest action of each kind, which later lines may still amend."""
        self.above = self.before = self.text = ""
        self.place = Location("")
        self._http_since_command = False

    def add(
        self,
        action: str,
        *args: str,
        check: str = "",
        baselines: tuple[Baseline, ...] = (),
        **options: Any,
    ) -> dict[str, Any]:
        for template in args:
            self.known(template)
        self.calls.append(
            Call(
                f"txtar.{action}",
                self.place,
                args,
                options,
                self.text,
                check,
                self.settings.timeout,
                baselines,
            )
        )
        return options

    def known(self, template: str) -> str:
        project = self.settings.project
        for name in words.variables(template):
            if name not in self.captured and name not in project.constants:
                running = [spec.name for spec in project.fixtures(self.fixtures, self.place)]
                project.check_reference(name, running, self.place, self.captured)
        return template

    def sample(self, template: str) -> str:
        """With a stand-in for each value that only a run can give."""
        names = words.variables(self.known(template))
        constants = self.settings.project.constants
        return words.expand(
            template,
            {name: "1" if name in self.captured else constants.get(name, "1") for name in names},
        )

    def is_constant(self, template: str) -> bool:
        return all(
            name in self.settings.project.constants and name not in self.captured
            for name in words.variables(template)
        )

    def of(self, kind: str) -> dict[str, Any]:
        if kind not in self.latest:
            raise SymtestError(f"this check needs {_NEEDS[kind]} above it")
        if kind == "command" and self._http_since_command:
            self.suite.warn("this sees the last command, not the http line above it", self.place)
        return self.latest[kind]

    def directly_under(self, kind: str, what: str) -> dict[str, Any]:
        if self.before != kind:
            raise SymtestError(f"{first_word(self.text)[0]!r} belongs directly under {what}")
        self.above = kind
        return self.latest[kind]

    def begin(self, kind: str) -> None:
        """Lines below an invalid action should not be blamed for it too."""
        self.latest[kind], self.above = {"headers": []}, kind
        if kind in ("command", "http"):
            self._http_since_command = kind == "http"

    def operand(self, text: str, quotes: str = "'") -> Operand:
        self.known((operand := Operand.parse(text, quotes)).template)
        return operand

    def baseline(self, name: str) -> Baseline | None:
        if section := self.sections.get(name := os.path.normpath(name)):
            return Baseline(self.path, section.span)
        return Baseline(name) if os.path.isabs(name) else None


def parts(pattern: str, text: str, usage: str) -> tuple[str, ...]:
    if not (match := re.fullmatch(pattern, text, re.DOTALL)):
        raise SymtestError(f"usage: {usage}")
    return match.groups("")
