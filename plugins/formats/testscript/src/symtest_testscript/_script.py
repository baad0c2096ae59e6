"""A script's lines as calls, read as far as that is possible before it runs."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from symtest import Baseline, Call, Location, Step, Suite, SymtestError
from symtest_flags import Overrides
from symtest_project.sections import Section

from . import _conditions
from ._commands import BUILTINS, action_for
from ._order import Order
from ._source import WORK, Row, Source, within_work
from ._state import Vocabulary
from ._words import Word, filled, split
from .actions import Line, own_variables

_UNKNOWN = "\0unknown"
"""The value of a variable that only the running test knows."""


class Reader:
    def __init__(
        self, source: Source, vocabulary: Vocabulary, section: Section, suite: Suite
    ) -> None:
        self._source, self._vocabulary, self._suite = source, vocabulary, suite
        self._root = section.project.root
        given = {**section.environment, **Overrides.of(suite.session).environment}
        given = {name: value.replace("${work}", WORK) for name, value in given.items()}
        environment = own_variables(WORK) | given
        self.files = source.files(lambda name: environment.get(name, ""), suite)
        self._values = {**section.project.constants, **environment}
        self._folder = WORK
        self._ending: str | None = None

    def steps(self) -> list[Step]:
        """One for each phase. Raises SymtestError if the script is malformed or has no command."""
        phases: list[tuple[str, list[Call]]] = [("", [])]
        has_command, place, follows_comment = False, Location(self._source.file, 1), False
        for row in self._source.rows():
            if row.text.startswith("#"):
                # A comment of several lines is one heading.
                if not follows_comment:
                    phases.append((row.text.lstrip("# \t"), []))
            elif self._ending:
                if self._ending == "stop" and not row.text.lstrip().startswith("#"):
                    self._suite.warn("the lines below this one never run", place)
                    break
            elif words := self._split(row):
                has_command, place = True, row.place
                phases[-1][1].extend(self._calls(words, row, phases[-1][0]))
            follows_comment = row.text.startswith("#")
        if not has_command:
            raise SymtestError("the script has no command", place)
        if not (used := [phase for phase in phases if phase[1]]):
            self._suite.warn("no line of the script applies to this machine", place)
        elif any("&" in call.text for _, calls in used for call in calls):
            used[-1][1].append(Call("testscript.finish", place))
        return [Step(name or "script", tuple(calls)) for name, calls in used]

    def _split(self, row: Row) -> tuple[Word, ...]:
        try:
            return split(row.text)
        except SymtestError as error:
            raise SymtestError(str(error), row.place) from None

    def _calls(self, words: tuple[Word, ...], row: Row, phase: str) -> Iterator[Call]:
        """None for a line that cannot apply to this machine."""
        check, baselines, runs = "", list[Baseline](), False
        try:
            order = Order.of(filled(words, lambda name: self._values.get(name, _UNKNOWN)))
            if (applies := self._applies(order)) is False:
                return
            check, baselines = self._inspect(order, row.place)
            runs = order.name in ("exec", *self._vocabulary.commands)
            self._follow(order, is_sure=bool(applies))
        except SymtestError as error:
            # It is this test's error, and only if the test gets here.
            if self._suite.thorough and not any("$" in text for word in words for text, _ in word):
                self._suite.error(str(error), row.place)
        yield Call(
            "testscript.line",
            row.place,
            text=row.text.lstrip(),
            check=check,
            baselines=tuple(baselines),
            request=Line(words, phase, runs),
        )

    def _applies(self, order: Order) -> bool | None:
        applies: bool | None = True
        for name, wanted in map(_conditions.apart, order.conditions):
            if (
                _UNKNOWN in name
                or (holds := _conditions.known(name, self._vocabulary.conditions)) is None
            ):
                applies = None
            elif holds != wanted:
                return False
        return applies

    def _inspect(self, order: Order, place: Location) -> tuple[str, list[Baseline]]:
        """What the line checks, and against which baselines."""
        if builtin := BUILTINS.get(order.name):
            builtin.validate(order)
            check = builtin.check
            compares = order.name in ("cmp", "cmpenv") and not order.negated
            found = self._baselines(order.args[1:] if compares else ())
            # No update writes what `cmpenv` expects, but a file outside the script is guarded.
            return check, [each for each in found if order.name == "cmp" or not each.span]
        if order.name in self._vocabulary.commands:
            return "", []
        action = action_for(order, self._vocabulary, self._suite.session)
        names = tuple(action.baselines(Call(order.name, place, order.args)))
        return action.check, [*self._baselines(names)]

    def _baselines(self, names: tuple[str, ...]) -> Iterator[Baseline]:
        """Those in the script, or in the project."""
        for name in names:
            whole = name if os.path.isabs(name) else posixpath.join(self._folder, name)
            path = posixpath.normpath(whole.replace(os.sep, "/"))
            if file := self.files.get(within_work(path) or ""):
                yield Baseline(file.spec, file.span)
            elif Path(path).is_relative_to(self._root) and os.path.isfile(path):
                yield Baseline(os.path.normpath(path))

    def _follow(self, order: Order, *, is_sure: bool) -> None:
        """Keep track of what later lines depend on."""
        if order.name == "cd":
            folder = posixpath.join(self._folder, order.args[0] if is_sure else _UNKNOWN)
            self._folder = posixpath.normpath(folder)
        elif order.name == "env":
            for name, equals, value in (arg.partition("=") for arg in order.args):
                if equals:
                    self._values[name] = value if is_sure else _UNKNOWN
        elif order.name in ("skip", "stop") and not order.conditions:
            self._ending = order.name
