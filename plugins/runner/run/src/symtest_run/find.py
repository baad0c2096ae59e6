"""`symtest find`, and the search that it shares with the TUI."""

from __future__ import annotations

import json
import re
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

import symtest_steps
from symtest import Case, Command, Plugins, Session, SymtestError
from symtest_explain import Written, inert, printable
from symtest_secrets import shown

from ._arguments import add_loading_arguments
from ._run import Run

MODES = ("substring", "regex", "fuzzy")
_CLOSE_ENOUGH = 0.5


def searchable(case: Case) -> tuple[str, ...]:
    commands = (call.text for call in case.calls() if call.text and not call.check)
    return tuple(text.casefold() for text in (case.name, *commands, *case.tags, case.description))


def search(texts: Sequence[Sequence[str]], pattern: str, mode: str) -> list[int]:
    """Indexes of the `searchable` rows that match; in fuzzy mode, the best first."""
    folded = pattern.casefold()
    if mode == "regex":
        try:
            found = re.compile(pattern, re.IGNORECASE).search
        except re.error as error:
            raise SymtestError(f"invalid regex {pattern!r}: {error}") from None
        return [index for index, row in enumerate(texts) if any(map(found, row))]
    if mode == "substring" or len(folded) < 2:
        return [index for index, row in enumerate(texts) if any(folded in text for text in row)]
    pairs = {folded[start : start + 2] for start in range(len(folded) - 1)}
    # Of equal matches, the shortest text is the closest.
    scores = [
        max((sum(pair in text for pair in pairs), -len(text)) for text in row) for row in texts
    ]
    close = [index for index, score in enumerate(scores) if score[0] >= _CLOSE_ENOUGH * len(pairs)]
    return sorted(close, key=scores.__getitem__, reverse=True)


class Find(Command):
    """Search tests by name, command, tag or description, ignoring letter case.

    Exits 0 on a match, 1 on none, and 2 on an error.

    examples:
      symtest find suite.yaml beam
      symtest find tests/ '^plate' --mode regex --tag slow
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("path")
        parser.add_argument("pattern", nargs="?", default="")
        add_loading_arguments(parser, plugins, paths=False)
        parser.add_argument("--mode", choices=MODES, default="substring")
        parser.add_argument(
            "--tag", action="append", default=[], help="only tests with any such tag"
        )
        parser.add_argument("--output-format", choices=("text", "json"), default="text")

    def run(self, session: Session) -> int:
        options = session.options
        cases = shown(Run(session).load([options.path]).cases, session)
        hits = search(list(map(searchable, cases)), options.pattern, options.mode)
        hits = [index for index in hits if not options.tag or {*options.tag} & {*cases[index].tags}]
        if options.output_format == "json":
            print(json.dumps([_row(index, cases[index], session) for index in hits], indent=2))
        else:
            for index in hits:
                case = cases[index]
                row = f"{index + 1:>4}  {case.name}  {case.location}  {' '.join(case.tags)}"
                print(inert(printable(row)))
        return 0 if hits else 1


def _row(index: int, case: Case, session: Session) -> dict[str, Any]:
    written = Written.of(case)
    commands = [call for call in case.calls() if call.text and not call.check]
    command, args = " -> ".join(call.text for call in commands), []
    if not written.stepped and isinstance(commands[0].request, symtest_steps.Command):
        command, *args = commands[0].request.written
    return {
        "index": index + 1,
        "name": case.name,
        "key": session.key(case),
        "command": command,
        "args": args,
        "tags": case.tags,
        "description": case.description,
        "timeout": written.timeout,
        "mode": "steps" if written.stepped else "single",
        "location": str(case.location),
    }
