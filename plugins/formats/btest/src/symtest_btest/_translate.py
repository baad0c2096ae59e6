"""The steps of one `def.yaml` into the model."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Action, Baseline, Call, Location, Step, Suite, SymtestError, unknown
from symtest_documents import Table, plain
from symtest_filters import Chain, split_chain

from ._commands import split
from ._transcripts import MARK
from .schema import ACTIONS

DEFAULT_TIMEOUT = 1200.0


class Translator:
    """`exitCode` and `timeout` wait, across steps, for the next command."""

    def __init__(self, test: Path, suite: Suite) -> None:
        self._test = test
        self._suite = suite
        self._exit_code = 0
        self._timeout = DEFAULT_TIMEOUT

    def step(self, name: str, actions: list[Table], place: Location) -> Step:
        waiting = self._exit_code, self._timeout
        calls = [Call("btest.begin", place, options={"step": name})]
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
        calls.sort(key=lambda call: call.action == "btest.diff")
        return Step(name, tuple(calls), skip=skips[0] if skips else None)

    def _calls(self, word: str, value: Any, step: str, place: Location) -> Iterator[Call]:
        text = f"{word}: {value}"
        if word == "exitCode":
            self._exit_code = int(
                _matching(value, r"[-+]?[0-9]{1,9}", "exitCode must be a whole number")
            )
        elif word == "timeout":
            self._timeout = _seconds(value)
        elif word in ("run", "shell"):
            options = {"step": step, "shell": word == "shell", "exit_code": self._exit_code}
            line = _matching(value, r"(?s).+", f"{word} needs a command")
            yield Call("btest.run", place, (line,), options, line, timeout=self._timeout)
            yield self._exit_check(place)
        elif word == "background":
            yield Call(
                "btest.background",
                place,
                (_matching(value, r"(?s)(?!\d+$).+", "background needs a command"),),
                text=text,
            )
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

    def _exit_check(self, place: Location) -> Call:
        call = Call(
            "btest.exit_code",
            place,
            (str(self._exit_code),),
            {"exit_code": self._exit_code},
            check="return_code",
        )
        self._exit_code, self._timeout = 0, DEFAULT_TIMEOUT
        return call

    def _diff(self, line: str, place: Location) -> Call:
        files, *filters = split_chain(line)
        words = files.split()
        if len(words) < 2 or not all("=" in word for word in words[2:]):
            raise SymtestError("usage: diff: RESULT REFERENCE [KEY=VALUE...] [| FILTER]...")
        result, reference = (os.path.normpath(self._test / word) for word in words[:2])
        if result == reference:
            raise SymtestError("a file is compared with itself, which cannot fail")
        Chain.parse(filters)
        options = {"filters": filters[::-1], "notes": MARK}
        return Call(
            "btest.diff",
            place,
            tuple(words),
            options,
            line,
            "compare_files",
            baselines=(Baseline(reference),),
        )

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
        elif value is not None:
            args = tuple(map(str, value)) if isinstance(value, list) else _arguments(value, action)
        inner = Call(
            word, place, args, options, " ".join((word, *args)), action.check, self._timeout
        )
        action.validate(inner, session)
        folder = self._test / "result"
        baselines = tuple(
            Baseline(os.path.normpath(folder / name)) for name in action.baselines(inner)
        )
        yield replace(
            inner, action="btest.call", options={"call": inner, "step": step}, baselines=baselines
        )
        if action.prints:
            yield self._exit_check(place)


def _arguments(line: str, action: Action) -> tuple[str, ...]:
    if action.verbatim_after is not None:
        return tuple(line.split(None, action.verbatim_after))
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
