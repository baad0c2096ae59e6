"""Where the values of secrets come from. A name that one test declares counts for all."""

import contextlib
import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any

from symtest import Call, Case, Context, Session, Spelling, SymtestError, hookimpl
from symtest_flags import Overrides
from symtest_masking import Secrets

_ONLY_A_VARIABLE = re.compile(r"\$\{[^{}]+\}")


def learn_before_running(cases: Sequence[Case], session: Session) -> None:
    secrets, overrides = Secrets.of(session), Overrides.of(session)
    for variables in (session.environment, overrides.environment, overrides.variables):
        secrets.learn(variables)
    for variables in (each for case in cases for each in _given(case)):
        for name in secrets.names:
            _add(name, variables.get(name), secrets)


def _given(case: Case) -> Iterator[Mapping[str, Any]]:
    yield from (case.default_environment, case.environment, case.constants)
    # Such as the environment of a service.
    for spec in case.fixtures:
        yield from (each for each in spec.config.values() if isinstance(each, Mapping))


def watch(context: Context) -> None:
    """Learn what the test's fixtures, captures and actions set."""
    session = context.session
    session.shared(_WATCHER, lambda: session.plugins.register(_WATCHER))
    # A fixture may set a value and then fail, so that no call follows.
    context.defer(lambda: _learn_from(context))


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


class _Watcher:
    @hookimpl(wrapper=True, trylast=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        _learn_from(context)
        try:
            return (yield)
        finally:
            _learn_from(context)


_WATCHER = _Watcher()
