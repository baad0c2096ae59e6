from __future__ import annotations

import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symtest import (
    Case,
    Command,
    Context,
    Location,
    Plugins,
    Problem,
    Report,
    Session,
    Status,
    SymtestError,
)
from symtest_edit import Cure
from symtest_explain import inert, printable
from symtest_flags import Settings, Variant, add_flags, add_setting_flags, positive
from symtest_masking import Secrets
from symtest_run import Run, add_selecting_arguments

from ._diagnosis import diagnose
from ._sampling import Sampler, Watched
from ._variants import by_line, joined
from ._writing import write_cures

_ATTEMPTS = 3
_SPREAD_SECONDS = 2.1
"""The first and last runs are this far apart, so that a time in whole seconds is seen to vary."""


class _Survey(NamedTuple):
    cures: list[tuple[Watched, Cure]]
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
        add_flags(parser, "-j")
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        if session.options.runs < 3:
            raise SymtestError("--runs must be at least 3")
        run = Run(session, forgetful=True)
        cases = run.choose()
        survey = _survey(cases, run)
        for _ in range(_ATTEMPTS if session.options.write else 0):
            if not survey.cures or not (survey := _written(survey, cases, run)).cures:
                break
        for watched, cure in survey.cures:
            proposal = f"{watched.call.location}: {_whole_name(watched.case)}: proposed: {cure}"
            print(inert(printable(proposal)))
        for mystery in survey.mysteries:
            print(inert(printable(Secrets.of(session).mask(str(mystery)))))
        if stable := not survey.cures and not survey.mysteries:
            left_out = len(survey.left_out)
            note = f"; {left_out} skipped or expected to fail" if left_out else ""
            passed = len(cases) - left_out
            print(f"{passed} test(s) passed {session.options.runs} runs in a row{note}")
        elif survey.cures and not session.options.write:
            print("--write puts these into the specs")
        return int(not stable)


def _survey(cases: Sequence[Case], run: Run) -> _Survey:
    sampler = Sampler(run.session)
    mysteries: list[Problem] = []
    cures, left_out = [], set()
    for report in _reports(cases, run, sampler):
        mysteries += report.errors
        for result in report.results:
            if result.status is Status.SKIPPED or result.case.expected_failure is not None:
                left_out.add(run.session.key(result.case))
            elif result.failures:
                message = result.failures[0].message.partition("\n")[0]
                mysteries.append(_mystery(result.case, message, result.failures[0].location))
    for watched in sampler.watched.values():
        has_failed = any(sample.failure for sample in watched.samples)
        if has_failed and watched.case.expected_failure is None:
            # A cure is tried under the test's settings, since `strict` changes what it allows.
            traits, folder = (Settings.of(watched.case),), str(run.session.workspace)
            bare = Case("", watched.case.location, (), folder=folder, traits=traits)
            try:
                with Context(run.session, bare) as context:
                    cure = diagnose(watched, context)
                if Secrets.of(run.session).spans(str(cure)):
                    raise SymtestError("its cure would spell out a secret")
                cures.append((watched, cure))
            except SymtestError as why:
                mysteries.append(_mystery(watched.case, why, watched.call.location))
    shared = []
    for watched, needed in by_line(cures):
        try:
            shared.append((watched, joined(needed)))
        except SymtestError as why:
            mysteries.append(_mystery(watched.case, why, watched.call.location))
    return _Survey(shared, list(dict.fromkeys(mysteries)), frozenset(left_out))


def _reports(cases: Sequence[Case], run: Run, sampler: Sampler) -> Iterator[Report]:
    runs, first_ended = run.session.options.runs, None
    for number in range(runs):
        if first_ended is not None:
            due = first_ended + _SPREAD_SECONDS * number / (runs - 1)
            run.session.sleep(due - time.monotonic())
        # A session of its own gives each run new scratch folders and fixtures, as real runs have.
        fresh = run.again()
        with fresh.session:
            fresh.session.plugins.register(sampler)
            report = fresh.execute(fresh.adopt(cases), {})
        first_ended = first_ended or time.monotonic()
        yield report


def _written(survey: _Survey, cases: Sequence[Case], run: Run) -> _Survey:
    """Apply the cures, and survey the tests afresh."""
    session, unwritten = run.session, []
    for watched, cure, refusal in write_cures(survey.cures, run):
        case, place = watched.case, watched.call.location
        if refusal:
            unwritten.append(_mystery(case, refusal, place))
        else:
            print(inert(printable(f"{place}: {_whole_name(case)}: added: {cure}")))
    if len(unwritten) == len(survey.cures):
        return _Survey([], survey.mysteries + unwritten)
    chosen = set(map(session.key, cases))
    after = _survey([case for case in run.load().cases if session.key(case) in chosen], run)
    return _Survey([], after.mysteries + unwritten) if unwritten else after


def _whole_name(case: Case) -> str:
    variant = case.trait(Variant)
    return f"{variant.name}, in all its variants" if variant else case.name


def _mystery(case: Case, why: object, place: Location | None) -> Problem:
    return Problem(f"{case.name}: not cured: {why}", place)
