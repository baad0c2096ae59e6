"""`symtest merge`."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symtest import Command, Location, Plugins, Problem, Report, Reporter, Session, SymtestError
from symtest_archive.files import read
from symtest_archive.reporters import PendingChanges
from symtest_flags import ShardPlan, add_flags
from symtest_run import Run


class Merge(Command):
    """Join the archives of a suite's shards into one verdict, and one of each report.

    Exits 1 if a test failed, or if a shard is missing, repeated or from another split.

    examples:
      symtest merge shard-*.zip --junit-xml report.xml --html-report report.html
      symtest merge shard-*.zip --history-dir .history --archive run.zip
    """

    usage = "symtest merge ARCHIVE... [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add = parser.add_argument
        add("archives", nargs="+", metavar="ARCHIVE", help="what `run --shard --archive` wrote")
        add_flags(parser, "--workspace", "--history-dir", "--output-format", "--error-analysis")
        for reporter in plugins.all(Reporter).values():
            reporter.add_arguments(parser)

    def run(self, session: Session) -> int:
        archives = [
            (name, read(session.workspace / name, session)) for name in session.options.archives
        ]
        first = archives[0][1]
        if not first.shard and archives[1:]:
            raise SymtestError(
                "not written with --shard, so it is a whole run", Location(archives[0][0])
            )
        errors: list[Problem] = []
        parts: dict[int, Report] = {}
        for name, archive in archives:
            index, *split = archive.shard or ShardPlan()
            if split != [*(first.shard or ShardPlan())[1:]]:
                cause = "its tests, history, --against or number of shards differ from those of"
                errors.append(Problem(f"{cause} {archives[0][0]}", Location(name)))
            elif parts.setdefault(index, archive.report) is not archive.report:
                errors.append(Problem(f"shard {index} is repeated", Location(name)))
        count = (first.shard or ShardPlan()).of
        errors += [
            Problem(f"shard {n} of {count} is missing")
            for n in range(1, count + 1)
            if n not in parts
        ]
        report = _joined(sorted(parts.items()), errors)
        # Pending changes are trusted; those in an archive go through `accept --from`.
        installed = session.plugins.all(Reporter).items()
        reporters = {name: each for name, each in installed if not isinstance(each, PendingChanges)}
        return 0 if Run(session).replay(report, reporters).ok else 1


def _joined(parts: Sequence[tuple[int, Report]], errors: list[Problem]) -> Report:
    def all_errors() -> Iterator[Problem]:
        yield from errors
        for index, part in parts:
            yield from (
                each._replace(message=f"shard {index}: {each.message}") for each in part.errors
            )

    started = min(part.started for _, part in parts)
    names = {part.name for _, part in parts if part.planned}
    return Report(
        names.pop() if len(names) == 1 else "symtest",
        sum(part.planned for _, part in parts),
        tuple(
            replace(each, worker=each.worker and f"{index}.{each.worker}")
            for index, part in parts
            for each in part.results
        ),
        started,
        max(part.started + part.duration for _, part in parts) - started,
        tuple(all_errors()),
    )
