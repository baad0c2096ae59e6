"""Where the values of secrets come from. A name that one test declares counts for all."""

import contextlib
import re
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any

from symtest import Call, Case, Context, Result, Session, Spelling, SymtestError, hookimpl
from symtest_flags import Flags, Overrides, OwnVariables, assigned
from symtest_masking import Secrets

from ._captures import try_capture, try_missed_captures
from ._withheld import Withheld, withheld

_ONLY_A_VARIABLE = re.compile(r"\$\{[^{}]+\}")


def learn_before_running(cases: Sequence[Case], session: Session) -> None:
    secrets, overrides = Secrets.of(session), Overrides.of(session)
    replaced = assigned(Flags.of(session).against_variables)
    for variables in (session.environment, overrides.environment, overrides.variables, replaced):
        secrets.learn(variables)
    for variables in (each for case in cases for each in _given(case)):
        for name in secrets.names:
            _add(name, variables.get(name), secrets)


def _given(case: Case) -> Iterator[Mapping[str, Any]]:
    yield from (case.default_environment, case.environment, case.constants)
    if own := case.trait(OwnVariables):
        yield own.values
    # Such as the environment of a service.
    for spec in case.fixtures:
        yield from (each for each in spec.config.values() if isinstance(each, Mapping))


def watch(context: Context) -> None:
    """Learn what the test's fixtures, captures and actions set."""
    session = context.session
    session.shared(_WATCHER, lambda: session.plugins.register(_WATCHER))
    context.defer(lambda: _end(context))


def _end(context: Context) -> None:
    _learn_from(context)  # A fixture may set a value and then fail, so that no call follows.
    try_missed_captures(context)
    _WATCHER.withheld = withheld(context) if withheld(context).notes else None


def _learn_from(context: Context) -> None:
    secrets = Secrets.of(context.session)
    secrets.learn(context.variables)
    for name in secrets.names:
        written = context.environment.get(name, "")
        _add(name, written, secrets)
        # The spec's own value may hold variables, which are filled in for each command.
        with contextlib.suppress(SymtestError):
            _add(name, context.expand(Spelling().mark(written)), secrets)


def _add(name: str, value: object, secrets: Secrets) -> None:
    if isinstance(value, str) and not _ONLY_A_VARIABLE.fullmatch(value):
        secrets.add(name, value)


class _Watcher(threading.local):
    withheld: Withheld | None = None
    """Of the test that has just ended in this thread."""

    @hookimpl(wrapper=True, tryfirst=True)
    def symtest_ended(
        self, session: Session, result: Result
    ) -> Generator[None, Result | None, Result | None]:
        """No other hook sees a failed result before it leaves the place where the test ran."""
        text, self.withheld = self.withheld, None
        again = yield
        if text is None or not result.failures:
            return again
        return text.keep_from(again or result, session)

    @hookimpl(wrapper=True, trylast=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        _learn_from(context)
        try_capture(call, context)
        try:
            return (yield)
        finally:
            _learn_from(context)


_WATCHER = _Watcher()
