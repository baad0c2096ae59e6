"""`--run A/B`, after Go's test flag."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentParser
from collections.abc import Sequence

from symtest import Case, Selector, Session, Suite
from symtest_explain import Written

_TOKEN = r"""(?x)
      \\.                                             # an escaped character
    | \[ \^? \]? (?: \[:\w+:\] | \\.? | [^\]\\] )* \]?   # a class, closed or not: [^/[:digit:]]
    | .
"""


class ByPath(Selector):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--run", metavar="A/B", help="one regex for each part of a test's path")

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        if (pattern := suite.session.option("run")) is None:
            return cases
        from symtest_re2 import regex

        from .archive import encode

        regexes = [regex(part) for part in _split(pattern.removeprefix("/"))]

        def matches(case: Case) -> bool:
            parts = encode(Written.of(case).path or case.name).split(b"/")
            return len(parts) >= len(regexes) and all(
                each.search(part) for each, part in zip(regexes, parts, strict=False)
            )

        return list(filter(matches, cases))

    def describe(self, session: Session) -> str:
        return (
            "" if session.option("run") is None else f"--run {shlex.quote(session.option('run'))}"
        )


def _split(pattern: str) -> list[str]:
    """At each slash outside brackets and parentheses."""
    parts, depth = [""], 0
    for token in re.findall(_TOKEN, pattern, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "/" and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts
