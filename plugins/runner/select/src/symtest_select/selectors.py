from __future__ import annotations

import shlex
from argparse import ArgumentParser
from collections.abc import Sequence

from symtest import Case, Selector, Session, Suite, unknown

from ._expressions import parse_tags


class ByName(Selector):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "-t", "--test-case", action="append", metavar="NAME", help="only this test (repeatable)"
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        if not (wanted := set(suite.session.option("test_case", ()))):
            return cases
        known = {name for case in suite.cases for name in (case.name, case.id)}
        for name in sorted(wanted - known):
            suite.session.warn(unknown("test", name, known))
        return [case for case in cases if case.name in wanted or case.id in wanted]

    def describe(self, session: Session) -> str:
        return " ".join(f"-t {shlex.quote(name)}" for name in session.option("test_case", ()))


class ByTags(Selector):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--tag", action="append", help="only tests with any such tag (repeatable)"
        )
        parser.add_argument("--tags", metavar="EXPRESSION", help="tags with and, or, not and ( )")

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session = suite.session
        if named := set(session.option("tag", ())):
            cases = [case for case in cases if named.intersection(case.tags)]
        if (expression := session.option("tags")) is not None:
            matches, names = parse_tags(expression)
            cases = [case for case in cases if matches(case.tags)]
            named |= names
        known = {tag for case in suite.cases for tag in case.tags} if named else set()
        for tag in sorted(named - known):
            session.warn(unknown("tag", tag, known))
        return cases

    def describe(self, session: Session) -> str:
        words = [word for tag in session.option("tag", ()) for word in ("--tag", tag)]
        expression = session.option("tags")
        return shlex.join(words if expression is None else [*words, "--tags", expression])
