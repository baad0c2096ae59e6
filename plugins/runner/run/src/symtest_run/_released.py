"""Released functions. Each is now a method of Run."""

from collections.abc import Mapping, Sequence

from symtest import Case, Report, Reporter, Session, Suite

from ._run import Run


def discover(
    session: Session, paths: Sequence[str] | None = None, *, thorough: bool = False
) -> Suite:
    return Run(session).discover(paths, thorough=thorough)


def load(session: Session, paths: Sequence[str] | None = None) -> Suite:
    return Run(session).load(paths)


def select(suite: Suite) -> list[Case]:
    return Run(suite.session).select(suite)


def execute(session: Session, cases: Sequence[Case], reporters: Mapping[str, Reporter]) -> Report:
    return Run(session).execute(cases, reporters)


def replay(session: Session, report: Report, reporters: Mapping[str, Reporter]) -> Report:
    return Run(session).replay(report, reporters)
