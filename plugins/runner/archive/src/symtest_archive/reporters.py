from __future__ import annotations

import contextlib
import hashlib
import os
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Case, Location, Report, Reporter, Result, Session, Status, hookimpl
from symtest_documents import display, locked, replacing, state_folder, state_path
from symtest_explain import RerunFlags, report_path
from symtest_flags import Facts, Flags, set_flags
from symtest_run import key_parts

if TYPE_CHECKING:
    from .files import Writer


def pending_folder(session: Session) -> Path:
    return state_path(session.workspace, "pending")


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    # A run that cannot start must not leave an earlier run's verdict in its place.
    if (path := report_path(session, "archive")) and path.is_file():
        path.unlink()


class ArchiveReport(Reporter):
    _writer: Writer | None = None

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--archive", metavar="FILE", help="pack the run, to review or merge")

    def start(self, session: Session, cases: Sequence[Case]) -> None:
        self._session, self._writer = session, None
        if path := report_path(session, "archive"):
            from .files import Writer

            set_flags(session, wants_plots=True)  # For `merge --html-report`.
            path.parent.mkdir(parents=True, exist_ok=True)
            self._opened = contextlib.ExitStack()
            self._writer = Writer(self._opened.enter_context(replacing(path)), session)

    def case_finished(self, result: Result) -> None:
        if self._writer:
            traits = (RerunFlags.of(result.case, self._session, stored=True), *result.case.traits)
            self._writer.add(replace(result, case=replace(result.case, traits=traits)))

    def finish(self, session: Session, report: Report) -> None:
        if self._writer:
            with self._opened:
                self._writer.finish(report, Facts.of(session).shard)


class PendingChanges(Reporter):
    """One small archive for each test whose latest run proposed a change."""

    def start(self, session: Session, cases: Sequence[Case]) -> None:
        self._session = session
        Facts.of(session).keeps_changes = not Flags.of(session).forgetful
        self._any = pending_folder(session).exists()

    def case_finished(self, result: Result) -> None:
        session = self._session
        if not Facts.of(session).keeps_changes or result.status is Status.SKIPPED:
            return
        if self._any or result.proposals:
            test = "\0".join(key_parts(session.key(result.case)))
            name = hashlib.sha256(os.fsencode(test)).hexdigest()[:24]
            path = pending_folder(session) / f"{name}.zip"
            try:
                self._keep(result, path) if result.proposals else path.unlink(missing_ok=True)
            except OSError as error:
                place = Location(display(path.parent))
                session.warn(f"cannot keep proposed changes: {error.strerror}", place)

    def _keep(self, result: Result, path: Path) -> None:
        from .files import Writer

        self._any = True
        state_folder(self._session.workspace)
        with locked(path.parent), replacing(path, durable=False) as file:
            writer = Writer(file, self._session, compress=False)
            writer.add(result)
            writer.finish(Report(result.case.name, 1, (), result.started, result.duration))
