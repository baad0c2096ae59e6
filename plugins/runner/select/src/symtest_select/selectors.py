from __future__ import annotations

import shlex
from argparse import ArgumentParser
from collections.abc import Sequence

from symtest import Case, Selector, Session, Suite, SymtestError, unknown
from symtest_flags import Facts, Flags, Variant

from ._expressions import parse_tags


def names_asked(session: Session) -> Sequence[str]:
    """What `-t` was given."""
    names: Sequence[str] = session.option("test_case", ())
    return names


def _doubt(message: str, session: Session) -> None:
    """A test that was renamed must not drop out of a strict run."""
    if Flags.of(session).strict_tests:
        raise SymtestError(message)
    session.warn(message)


class ByName(Selector):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "-t",
            "--test-case",
            action="append",
            metavar="NAME",
            help="only this test, by name or key (repeatable)",
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session = suite.session
        if not (wanted := set(names_asked(session))):
            return cases
        Facts.of(session).picks_tests = True

        def names(case: Case) -> tuple[str, ...]:
            # A shell drops the line end that YAML's `name: >` leaves.
            own = case.name, case.id, (key := session.key(case)), case.name.rstrip("\n")
            if not (variant := case.trait(Variant)):
                return own
            return *own, variant.name, variant.id, key.removesuffix(variant.label)

        known = {name for case in suite.cases for name in names(case)}
        for name in sorted(wanted - known):
            _doubt(unknown("test", name, {case.name for case in suite.cases}), session)
        return [case for case in cases if wanted.intersection(names(case))]

    def describe(self, session: Session) -> str:
        return " ".join(f"-t {shlex.quote(name)}" for name in names_asked(session))


class ByTags(Selector):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--tag", action="append", help="only tests with any such tag (repeatable)"
        )
        parser.add_argument("--tags", metavar="EXPRESSION", help="tags with and, or, not and ( )")

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session = suite.session
        if named := set(session.option("tag", ())):
            Facts.of(session).chosen_by_tag = True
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
