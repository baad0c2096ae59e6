from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from symtest import Command, Plugins, Report, Session, command_parser, hookimpl


def run_suite(
    folder: Path, *args: str, plugins: Mapping[str, type] | None = None, disable: Iterable[str] = ()
) -> Report:
    """`symtest run ARGS` in this process, with `folder` as the workspace.

    `plugins` adds classes by name, installed or not. Raises SymtestError if nothing can run.
    """
    reports: list[Report] = []

    class Listener:
        @hookimpl
        def symtest_finish(self, report: Report) -> None:
            reports.append(report)

    chosen = Plugins(disable).activate()
    chosen.register(Listener())
    for name, plugin in (plugins or {}).items():
        chosen.provide(name, plugin)
    options = command_parser("run", chosen).parse_intermixed_args([f"--workspace={folder}", *args])
    with Session(chosen, options) as session:
        chosen.get(Command, "run").run(session)
    return reports[0]
