from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Sequence

from symtest import Case, Selector, Suite
from symtest_flags import Facts

from ._dependencies import dependencies


class WithDependencies(Selector):
    order = 50

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--with-deps",
            action=BooleanOptionalAction,
            help="also run what the chosen tests depend on",
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session, everything = suite.session, suite.cases
        if len(cases) == len(everything) or not (graph := dependencies(everything)):
            return cases
        chosen = set(map(id, cases))
        pending = [index for index, case in enumerate(everything) if id(case) in chosen]
        # As in symtest-cli, a choice by --tag alone is not widened.
        by_tag = Facts.of(session).chosen_by_tag and not Facts.of(session).picks_tests
        for index in pending:
            for needed in graph.get(index, ()):
                if id(everything[needed]) in chosen:
                    continue
                if session.option("with_deps") and not by_tag:
                    chosen.add(id(everything[needed]))
                    pending.append(needed)
                else:
                    case, name = everything[index], everything[needed].name
                    session.warn(
                        f"{case.name!r} runs without {name!r}, which it depends on", case.location
                    )
        return [case for case in everything if id(case) in chosen]
