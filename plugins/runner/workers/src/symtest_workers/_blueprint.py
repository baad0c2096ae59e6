from __future__ import annotations

import pickle
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from symtest import Case, Plugins, Result, Session, SymtestError, errored, run_case
from symtest_flags import set_flags
from symtest_masking import Known, Secrets

_S = TypeVar("_S", bound=Session)


class Blueprint(NamedTuple):
    """What another process needs to run tests as this session would."""

    options: Namespace
    disabled: tuple[str, ...]
    workspace: Path
    environment: dict[str, str]
    accepts_baselines: bool
    secrets: Known = Known()

    def __repr__(self) -> str:
        """Dask logs the arguments of a task that fails, and these hold the environment."""
        return f"Blueprint({self.workspace})"

    @classmethod
    def of(cls, session: Session) -> Blueprint:
        disabled = tuple(session.plugins.disabled)
        return cls(
            session.options,
            disabled,
            session.workspace,
            session.environment,
            session.accepts_baselines,
            Secrets.of(session).known(),
        )

    def build(self, kind: type[_S]) -> _S:
        session = kind(Plugins(self.disabled).activate(), Namespace(**vars(self.options)))
        set_flags(session, quiet=True)
        session.workspace = self.workspace
        session.environment = self.environment
        session.accepts_baselines = self.accepts_baselines
        Secrets.of(session).take(self.secrets)
        return session


def frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(8) + body


def search(session: Session, case: Case) -> None:
    """Load the local plugins of a case that another session has loaded."""
    hook = session.plugins.hook.symtest_search
    session.shared(("searched", case.source), lambda: hook(session=session, path=Path(case.source)))


def run_remotely(session: Session, case: Case) -> Result:
    """`run_case` in a session that did not load the case, and so lacks its local plugins."""
    try:
        search(session, case)
    except SymtestError as error:
        return errored(case, str(error))
    result = run_case(session, case)
    if session.warnings:
        result = replace(result, warnings=(*result.warnings, *session.warnings))
        session.warnings.clear()
    return result
