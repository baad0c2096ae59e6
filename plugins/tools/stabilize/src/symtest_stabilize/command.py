from __future__ import annotations

import contextlib
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Command, Context, Plugins, Problem, Session, Status, SymtestError
from symtest_documents import save
from symtest_explain import printable
from symtest_run import add_selecting_arguments, execute, load, positive, select

from ._cures import Cure, Unexplained
from ._diagnosis import diagnose
from ._sampling import Check, Sampler
from ._writing import write

_ATTEMPTS = 3
_SPREAD_SECONDS = 2.1
"""The first and last runs are this far apart, so that a time in whole seconds is seen to vary."""


class _Survey(NamedTuple):
    cures: list[tuple[Check, Cure]]
    mysteries: list[Problem]
    left_out: frozenset[str] = frozenset()


class Stabilize(Command):
    """Find what varies between runs, and propose the narrowest cure.

    Exits 0 if the tests are stable, or have been made so with --write, and else 1.

    examples:
      symtest stabilize tests/report.txtar
      symtest stabilize tests/ --write --runs 10
    """

    usage = "symtest stabilize [PATH ...] [--write] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_selecting_arguments(parser, plugins)
        add = parser.add_argument
        add("--write", action="store_true", help="put the cures into the specs, and try them")
        add("--runs", type=positive, default=8, metavar="N", help="of each test (default: 8)")
        add("-j", type=positive, metavar="N", help="tests to run at once")
        parser.set_defaults(forgetful=True)

    def run(self, session: Session) -> int:
        if session.options.runs < 3:
            raise SymtestError("--runs must be at least 3")
        cases = select(load(session))
        survey = _survey(cases, session)
        for _ in range(_ATTEMPTS if session.options.write else 0):
            if not survey.cures or not (survey := _written(survey, cases, session)).cures:
                break
        for check, cure in survey.cures:
            print(printable(f"{check.call.location}: {check.case.name}: proposed: {cure}"))
        for mystery in survey.mysteries:
            print(printable(str(mystery)))
        if stable := not survey.cures and not survey.mysteries:
            note = f"; {len(survey.left_out)} skipped or expected to fail" * bool(survey.left_out)
            passed = len(cases) - len(survey.left_out)
            print(f"{passed} test(s) passed {session.options.runs} runs in a row{note}")
        elif survey.cures and not session.options.write:
            print("--write puts these into the specs")
        return int(not stable)


def _survey(cases: Sequence[Case], session: Session) -> _Survey:
    sampler, survey = Sampler(session), _Survey([], [])
    for number in range(runs := session.options.runs):
        if number == 1:
            first_ended = time.monotonic()
        if number:
            session.sleep(first_ended + _SPREAD_SECONDS * number / (runs - 1) - time.monotonic())
        # A session of its own gives each run new scratch folders and fixtures, as real runs have.
        plugins = Plugins(session.plugins.disabled).activate()
        plugins.register(sampler)
        with Session(plugins, session.options) as fresh:
            for source in {case.source for case in cases}:
                plugins.hook.symtest_search(session=fresh, path=Path(source))
            report = execute(fresh, cases, {})
        survey.mysteries.extend(report.errors)
        for result in report.results:
            if result.status is Status.SKIPPED or result.case.expected_failure is not None:
                survey = survey._replace(
                    left_out=survey.left_out | {f"{result.case.source}::{result.case.id}"}
                )
            for failure in result.failures[:1] if result.case.expected_failure is None else ():
                message = failure.message.partition("\n")[0]
                survey.mysteries.append(
                    Problem(f"{result.case.name}: not cured: {message}", failure.location)
                )
    with Context(session) as context:
        for check in sampler.checks.values():
            if check.case.expected_failure is None and any(each.failure for each in check.samples):
                try:
                    survey.cures.append((check, diagnose(check, context)))
                except Unexplained as why:
                    survey.mysteries.append(_mystery(check, why))
    return survey._replace(mysteries=list(dict.fromkeys(survey.mysteries)))


def _written(survey: _Survey, cases: Sequence[Case], session: Session) -> _Survey:
    """Apply the cures, and survey the tests afresh. Specs that no longer load are put back."""
    unwritten, done = [], set()
    with contextlib.ExitStack() as undo:
        for path in {Path(check.call.location.path) for check, _ in survey.cures}:
            undo.callback(save, path, path.read_bytes())
        for check, cure in sorted(
            survey.cures, key=lambda each: each[0].call.location, reverse=True
        ):
            try:
                # Tests that extend one template share its lines.
                if (edit := (check.call.location, repr(check.call))) not in done:
                    write(check, cure)
                    done.add(edit)
                    print(printable(f"{check.call.location}: {check.case.name}: added: {cure}"))
            except Unexplained as why:
                unwritten.append(_mystery(check, why))
        chosen = {(case.source, case.id) for case in cases}
        cases = [case for case in load(session).cases if (case.source, case.id) in chosen]
        undo.pop_all()
    after = _survey(cases, session) if done else _Survey([], survey.mysteries)
    return _Survey([], after.mysteries + unwritten) if unwritten else after


def _mystery(check: Check, why: Unexplained) -> Problem:
    return Problem(f"{check.case.name}: not cured: {why}", check.call.location)
