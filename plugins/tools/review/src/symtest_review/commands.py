from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from symtest import Command, Failure, Plugins, Proposal, Result, Session, SymtestError, unknown
from symtest_baselines import Splices
from symtest_comparing.diff import diff_texts
from symtest_comparing.patterns import has_holes
from symtest_explain import Line, explain, inert, printable
from symtest_flags import add_setting_flags
from symtest_masking import Secrets
from symtest_run import add_loading_arguments

from ._changes import Change, changes
from ._declared import names_of, other_users
from ._grouping import groups
from ._rivals import with_rivals_refused

_STYLES = {"removed": "red", "added": "green", "headline": "bold", "faint": "dim", "plain": ""}
_NAMED = 8
_SHOWN_BYTES = 2**20
_QUESTION = "[a]ccept, [r]eject, [s]kip, show each [d]iff, or [q]uit? "


class _Applying(Command):
    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add = parser.add_argument
        add("tests", nargs="*", metavar="TEST", help="a name, a key, or a path to specs")
        add("-t", "--test-case", action="append", metavar="NAME", help="the same")
        add("--from", dest="archive", metavar="FILE", help="what `run --archive` wrote")
        add_loading_arguments(parser, plugins, paths=False)
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        trouble: list[str] = []
        if chosen := _chosen(changes(session, trouble), session):
            self.decide(chosen, session, trouble)
        else:
            print("no baseline changes are waiting")
        sys.stdout.flush()
        sys.stderr.writelines(f"refused {inert(printable(message))}\n" for message in trouble)
        return int(bool(trouble))

    def decide(self, chosen: Sequence[Change], session: Session, trouble: list[str]) -> None:
        deciding = {session.key(change.result.case) for change in chosen}
        for change in with_rivals_refused(chosen):
            name = change.result.case.name
            try:
                change.accept(session)
            except SymtestError as error:
                trouble.append(f"{name}: {error}")
            else:
                labels = dict.fromkeys(proposal.label for proposal in change.result.proposals)
                own = ", ".join(label.removeprefix(f"{name}: ") for label in labels)
                print(inert(printable(f"accepted {name}: {own}")))
                notes = [*map(str, change.result.warnings)]
                users = other_users(change.result, session)
                notes += [
                    f"{each.name!r} uses that baseline too"
                    for each in users
                    if session.key(each) not in deciding
                ]
                sys.stdout.writelines(f"  warning: {inert(printable(note))}\n" for note in notes)


class Accept(_Applying):
    """Apply the baseline changes that failed tests proposed, without running anything.

    Exits 1 if a change was refused, such as one to a baseline that was edited since the run.

    examples:
      symtest accept --all
      symtest accept tests/total.txtar
      symtest accept --all --from ci-run.zip
    """

    usage = "symtest accept (--all | TEST ...) [--from FILE] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("--all", action="store_true", help="every waiting change")
        super().add_arguments(parser, plugins)

    def run(self, session: Session) -> int:
        if not any(map(session.option, ("all", "tests", "test_case"))):
            raise SymtestError("name the tests to accept, or give --all")
        return super().run(session)


class Review(_Applying):
    """Decide on proposed baseline changes. One change seen in many tests is one decision.

    examples:
      symtest review
      symtest review --from ci-run.zip
    """

    usage = "symtest review [TEST ...] [--from FILE] [OPTIONS]"

    def decide(self, chosen: Sequence[Change], session: Session, trouble: list[str]) -> None:
        decisions = groups(chosen)
        for number, group in enumerate(decisions, 1):
            names = ", ".join(change.result.case.name for change in group[:_NAMED])
            if len(group) > _NAMED:
                names += f" and {len(group) - _NAMED} more"
            count = f"{len(group)} tests" if group[1:] else "1 test"
            heading = f"━━ Change {number} of {len(decisions)}, in {count}: {printable(names)}"
            _show([Line(""), Line(heading, "headline"), *_first_sight(group[0].result, session)])
            while (answer := _ask()) == "d":
                _show(line for change in group for line in _file_diffs(change.result, session))
            if answer == "q":
                return
            if answer == "a":
                super().decide(group, session, trouble)
            elif answer == "r":
                for change in group:
                    change.reject()


def _chosen(found: list[Change], session: Session) -> list[Change]:
    def named(change: Change, word: str) -> bool:
        case, path = change.result.case, os.path.abspath(session.workspace / word)
        return word in names_of(case, session) or Path(case.source).is_relative_to(path)

    words = [*session.option("tests", ()), *session.option("test_case", ())]
    for word in words:
        if not any(named(change, word) for change in found):
            names = (change.result.case.name for change in found)
            raise SymtestError(unknown("test with a waiting change", word, names))
    return [each for each in found if not words or any(named(each, word) for word in words)]


def _ask() -> str:
    while True:
        print(_QUESTION, end="", flush=True)
        answer = (sys.stdin.readline() or "q").strip().lower()
        if not sys.stdin.isatty():
            print(answer)
        if answer and any(
            word.startswith(answer) for word in ("accept", "reject", "skip", "diff", "quit")
        ):
            return answer[0]


def _show(lines: Iterable[Line]) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for line in lines:
        console.print(Text(inert(line.text), _STYLES[line.style]))


def _first_sight(result: Result, session: Session) -> Iterator[Line]:
    """The failure without the command's output, and what would be written if that differs."""
    steps = [
        step._replace(outcomes=tuple(each._replace(output=None) for each in step.outcomes))
        for step in result.steps
    ]
    yield from explain(Result(result.case, result.status, result.failures, tuple(steps)))
    yield from (Line(f"  warning: {printable(str(each))}") for each in result.warnings)
    if any(proposal.digest is None for proposal in result.proposals):
        yield from _file_diffs(result, session)
    elif _writes_a_pattern(result, session):
        yield Line("  accepting writes this, which may cover some of the change above:")
        yield from _file_diffs(result, session)


def _writes_a_pattern(result: Result, session: Session) -> bool:
    """The failure shows a changed line as it was printed, but an update keeps its wildcards."""
    proposals = map(Splices.of(session).moved, result.proposals)
    lines = (line for proposal in proposals for line in _file_diff(proposal).split("\n"))
    return any(line.startswith(("+", "-")) and has_holes(line) for line in lines)


def _file_diffs(result: Result, session: Session) -> Iterator[Line]:
    proposals = map(Splices.of(session).moved, result.proposals)
    mask = Secrets.of(session).mask
    failures = [Failure(each.label, diff=mask(_file_diff(each))) for each in proposals]
    return explain(Result(result.case, result.status, tuple(failures)))


def _file_diff(proposal: Proposal) -> str:
    def text(path: str | None, span: tuple[int, int] | None = None) -> str:
        if not path or not os.path.isfile(path):
            return ""
        start, end = span or (0, _SHOWN_BYTES)
        with open(path, "rb") as file:
            file.seek(max(start, 0))
            data = file.read(min(abs(end - start), _SHOWN_BYTES))
        binary = f"(binary, {os.path.getsize(path):,} bytes)"
        return binary if b"\0" in data else data.decode(errors="replace").removesuffix("\n")

    return diff_texts(text(*proposal.baseline), text(proposal.content))
