"""The steps of one `def.yaml` into the model."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import symtest_steps as steps
from symtest import Action, Baseline, Call, Location, Spelling, Step, Suite, SymtestError, unknown
from symtest_comparing import Chain, parse_pairs, split_chain
from symtest_documents import Table, plain
from symtest_flags import Overrides
from symtest_settings import Plan
from symtest_steps import Check, Command, Copies, File, Operator, Reading
from symtest_steps.expected import Choices, choose_baseline
from symtest_steps.lines import shape_of

from ._commands import LINE, Background, Line, split
from ._settings import BARE, callers_variables
from ._transcripts import MARK, OfStep
from .schema import ACTIONS

_LINES = Reading("lines", any_line_end=True, notes=MARK, needs_text=True)
_COPIES = Copies(actual=".sfiltered", expected=".rfiltered", diff=".diff")
_ARGUMENT = r"\$?\$\{([^{}]+)\}|\$(\w+)"
DEFAULT_TIMEOUT = 1200.0


class Translator:
    """`exitCode` and `timeout` wait, across steps, for the next command."""

    def __init__(self, test: Path, plan: Plan, suite: Suite) -> None:
        self._test = test
        self._suite = suite
        self._plan = plan
        self._known = {**plan.variables, **Overrides.of(suite.session).variables}
        self.choices: list[Choices] = []
        self._exit_code = 0
        self._timeout = self._usual_timeout = plan.timeout or DEFAULT_TIMEOUT
        self._unmet_code_at: Location | None = None

    def finish(self) -> None:
        if self._unmet_code_at and self._exit_code:
            message = (
                "exitCode is for the next command, and there is none; put it above its command"
            )
            self._suite.warn(message, self._unmet_code_at)

    def step(self, name: str, actions: list[Table], place: Location) -> Step:
        waiting = self._exit_code, self._timeout
        calls = [Call("btest.begin", place, request=OfStep(name))]
        for action in actions:
            word, *others = action
            try:
                if others:
                    raise SymtestError(
                        f"{others[0]!r} is a second key in one action; put a dash before it"
                    )
                calls += self._calls(word, action[word], name, action.at(word))
            except SymtestError as error:
                self._suite.error(str(error), action.at((others or [word])[0]))
        if skips := [action["skip"] or "" for action in actions if "skip" in action]:
            self._exit_code, self._timeout = waiting
        calls.sort(key=_is_a_diff_of_files)
        return Step(name, tuple(calls), skip=skips[0] if skips else None)

    def _calls(self, word: str, value: Any, step: str, place: Location) -> Iterator[Call]:
        text = f"{word}: {value}"
        if word in ("exitCode", "timeout", "kill"):
            value = LINE.fill(value, self._known)
        if word == "exitCode":
            self._unmet_code_at = place
            self._exit_code = int(
                _matching(value, r"[-+]?[0-9]{1,9}", "exitCode must be a whole number")
            )
        elif word == "timeout":
            self._timeout = _seconds(value)
        elif word in ("run", "shell"):
            line = _matching(value, r"(?s).+", f"{word} needs a command")
            if word == "run":
                self._warn_of_shell_operators(line, place)
            yield self._command(Line.parse(line, shell=word == "shell"), step, place)
            yield self._exit_check(place)
        elif word == "background":
            line = _matching(value, r"(?s)(?!\d+$).+", "background needs a command")
            first, *rest = line.split()
            number, line = (int(first), " ".join(rest)) if first.isdecimal() else (0, line)
            order = Background(number, Line.parse(line))
            yield Call("btest.background", place, (LINE.mark(line),), text=text, request=order)
        elif word == "kill":
            yield Call(
                "btest.kill",
                place,
                (_matching(value, "[0-9]{1,9}", "kill needs an id"),),
                text=text,
            )
        elif word == "diff":
            yield self._diff(value, place)
        elif word != "skip":
            yield from self._plugin(word, value, step, place)

    def _command(self, line: Line, step: str, place: Location) -> Call:
        command = Command(
            lookup=line,
            missing_program="exit code" if self._exit_code == steps.NOT_FOUND else "failure",
            transcript=OfStep(step),
        )
        words = [LINE.mark(line.written)]
        return steps.run(words, place, command, text=line.written, timeout=self._timeout)

    def _warn_of_shell_operators(self, line: str, place: Location) -> None:
        unquoted = re.sub(r'"[^"]*"', "_", line.partition("|")[2] if line.count("|") == 1 else line)
        if doubt := steps.shell_operator_warning(unquoted.split(), '"'):
            self._suite.warn(doubt, place)

    def _exit_check(self, place: Location) -> Call:
        call = steps.must_exit_with(self._exit_code, place)
        self._exit_code, self._timeout = 0, self._usual_timeout
        return call

    def _diff(self, line: str, place: Location) -> Call:
        files, *filters = split_chain(line)
        # As in a command, a variant's variable may be spelt without braces.
        braced = {name: f"${{{name}}}" for name in self._plan.variables}
        words = BARE.fill(files, braced).split()
        if len(words) < 2 or not all("=" in word for word in words[2:]):
            raise SymtestError("usage: diff: RESULT REFERENCE [KEY=VALUE...] [| FILTER]...")
        result, reference = words[0], self._chosen(words[1])
        if self._path(result) == self._path(reference):
            raise SymtestError("a file is compared with itself, which cannot fail")
        Chain.parse(filters)
        options = parse_pairs(words[2:])
        subject = steps.subject_named(*self._result(result))
        is_file = isinstance(subject, File)
        operator: Operator = "same lines" if is_file and not options else "compare"
        further = options.pop("filters", ())
        further = split_chain(further) if isinstance(further, str) else further
        check = Check(
            operator,
            self._reference(reference),
            subject,
            filters=(*reversed(filters), *further),
            options={name: _marked_option(value) for name, value in options.items()},
            copies=_COPIES if is_file else None,
            baseline_label=LINE.mark(f"{self._test.name}/{reference}"),
        )
        is_transcript = os.path.basename(result).startswith("transcript.")
        if operator == "same lines" or is_transcript or options.get("type") == "text":
            check = check._replace(reading=_LINES)
            if operator == "compare":
                check = check._replace(options={"type": "text", **check.options})
        baselines = [] if self._is_isolated(reference) else [Baseline(self._path(reference))]
        return steps.check(
            check,
            place,
            kind="compare_files",
            text=line,
            baselines=baselines,
            timeout=self._usual_timeout,
        )

    def _chosen(self, reference: str) -> str:
        if not re.search(r"^\[|(?<!\$)\{", reference):
            return reference
        return self._choose(Choices(LINE.fill(reference, self._known), str(self._test)))

    def _choose(self, choices: Choices) -> str:
        self.choices.append(choices)
        return choose_baseline(*choices)

    def _result(self, name: str) -> File:
        if self._is_isolated(name):
            return File(LINE.mark(os.path.relpath(self._path(name), self._test / "result")))
        return File(LINE.mark(name), str(self._test))

    def _reference(self, name: str) -> File:
        file = self._result(name)
        return file if file.start else File(LINE.mark(f"${{work}}/{file.name}"))

    def _is_isolated(self, name: str) -> bool:
        """Whether it is in `result/`, for which a fresh folder stands."""
        return self._plan.isolate and Path(self._path(name)).is_relative_to(self._test / "result")

    def _path(self, name: str) -> str:
        """As far as it is known before the test runs."""
        return os.path.normpath(self._test / LINE.fill(name, self._known))

    def _plugin(self, word: str, value: Any, step: str, place: Location) -> Iterator[Call]:
        session = self._suite.session
        names = [name for name in session.plugins.names("action") if "." not in name]
        if word not in names:
            raise SymtestError(unknown("action", word, [*ACTIONS, *names]))
        action = session.plugins.get(Action, word)
        args: tuple[str, ...] = ()
        options = {}
        if isinstance(value, Table):
            options = plain(value)
            if word == "compare" and (written := options.get("baseline")):
                options["baseline"] = self._choose(Choices(written, str(self._test / "result")))
        elif value is not None:
            args = tuple(map(str, value)) if isinstance(value, list) else _arguments(value, action)
        text = " ".join((word, *args))
        call = Call(
            word, place, tuple(map(self._marked, args)), options, text, action.check, self._timeout
        )
        action.validate(call, session)
        baselines = (self._path(os.path.join("result", name)) for name in action.baselines(call))
        yield Call("btest.before", place)
        yield replace(call, baselines=tuple(map(Baseline, baselines)))
        if shape_of(action, args).exits:
            yield self._exit_check(place)
        yield Call("btest.after", place, request=OfStep(step))

    def _marked(self, arg: str) -> str:
        """`${NAME}` and `$NAME`. The second may also name one of the caller's variables."""
        caller = callers_variables(self._suite.session, self._plan.settings)
        defaults = {name: caller[name] for name in BARE.names(arg) if name in caller}
        return Spelling(_ARGUMENT, defaults=defaults).mark(arg)


def _is_a_diff_of_files(call: Call) -> bool:
    """Those come last in their step. `@stdout` is of the command above it."""
    return isinstance(call.request, Check) and isinstance(call.request.subject, File)


def _marked_option(value: str | list[str]) -> str | list[str]:
    return LINE.mark(value) if isinstance(value, str) else [*map(LINE.mark, value)]


def _arguments(line: str, action: Action) -> tuple[str, ...]:
    if (verbatim_after := shape_of(action, line.split()).verbatim_after) is not None:
        return tuple(line.split(None, verbatim_after))
    return tuple(split(line))


def _matching(value: str, pattern: str, complaint: str) -> str:
    if not re.fullmatch(pattern, value.strip()):
        raise SymtestError(f"{complaint}, not {value!r}")
    return value.strip()


def _seconds(value: str) -> float:
    try:
        if 0 < (seconds := float(value)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise SymtestError(f"timeout must be a number of seconds above 0, not {value!r}")
