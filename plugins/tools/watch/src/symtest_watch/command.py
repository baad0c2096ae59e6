from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from symtest import Case, Command, Plugins, Session, SymtestError
from symtest_changed.fingerprints import Fingerprints
from symtest_changed.record import Record
from symtest_changed.running import ChangedRun
from symtest_explain import inert, printable
from symtest_flags import Flags, add_setting_flags
from symtest_run import Run, add_running_arguments
from symtest_state.last_run import has_failed

from ._guessing import declared_inputs
from ._waiting import Specs, View

_FIRST = 1e9
"""A priority above any that a spec gives."""


class Watch(Command):
    """Run tests, and run those again that a change affects.

    It takes the options of `run`, and ends on Ctrl-C.

    examples:
      symtest watch
      symtest watch tests/ --tags smoke -j 4
    """

    usage = "symtest watch [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_running_arguments(parser, plugins)
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        record: Record | None = None
        view: View | None = None
        while True:
            with _fresh(session) as own:
                changed = ChangedRun.of(own)
                changed.guess, changed.record = partial(declared_inputs, own), record
                changed.warm_up()
                if view:
                    print("\nwatching for changes; Ctrl-C ends it", file=sys.stderr, flush=True)
                    view.await_change(partial(_specs_now, session))
                specs = _run_once(Run(own), is_first=not view)
                record = changed.record
                view = View(specs, record, own, view)


def _fresh(model: Session, **options: object) -> Session:
    """A session remembers the project's files, so each look at them needs a new one."""
    plugins = Plugins(model.plugins.disabled).activate()
    return Session(plugins, Namespace(**{**vars(model.options), "only_changed": True, **options}))


def _run_once(run: Run, *, is_first: bool) -> Specs:
    """Once the watch has begun, a spec that is half written must not end it."""
    session, cases = run.session, []
    try:
        run.configure()
        _refuse_flags(session)
        cases = run.choose()
        run.execute(_failures_first(cases, session))
    except SymtestError as error:
        if is_first:
            raise
        for problem in error.problems:
            print(inert(f"symtest: error: {printable(str(problem))}"), file=sys.stderr)
        if not cases:
            return str(error)
    return _specs_of(cases, session)


def _refuse_flags(session: Session) -> None:
    if session.accepts_baselines:
        raise SymtestError("watch does not update baselines; use `symtest review` beside it")
    if not Flags.of(session).runs_here:
        raise SymtestError("watch runs tests only on this machine")


def _specs_now(model: Session) -> Specs:
    with _fresh(model, quiet=True) as session:
        try:
            (run := Run(session)).configure()
            return _specs_of(run.choose(), session)
        except SymtestError as error:
            return str(error)


def _specs_of(cases: list[Case], session: Session) -> Specs:
    fingerprints = Fingerprints(session)
    return {session.key(case): fingerprints.of_spec(case) for case in cases}


def _failures_first(cases: list[Case], session: Session) -> list[Case]:
    failed = has_failed(session)
    return [
        replace(case, needs=case.needs._replace(priority=_FIRST)) if failed(case) else case
        for case in cases
    ]
