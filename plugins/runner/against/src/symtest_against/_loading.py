"""The specs loaded again with other variables, and which test there is which test here."""

import contextlib
import itertools
import re
from argparse import Namespace
from collections.abc import Mapping, Sequence

from symtest import Case, Session, SymtestError
from symtest_flags import Flags, Variant, set_flags
from symtest_masking import Secrets
from symtest_run import Run


class Loading:
    """The suite as it would be with these variables replaced."""

    def __init__(self, variables: Mapping[str, str], session: Session) -> None:
        self.names = tuple(variables)
        # What loaders remember of a project holds its variables, so this needs its own session.
        other = Session(session.plugins, Namespace(**vars(session.options)))
        other.workspace, other.environment = session.workspace, session.environment
        other.facts[Secrets] = Secrets.of(session)
        replaced = (f"{name}={value}" for name, value in variables.items())
        set_flags(other, var=[*Flags.of(session).var, *replaced], quiet=True)
        stack = contextlib.ExitStack()
        self._run = Run(stack.enter_context(other))
        session.defer(stack.close)
        self._sources: dict[str, Source | SymtestError] = {}

    def source_of(self, case: Case) -> "Source":
        """Raises SymtestError if the test's spec cannot be loaded so."""
        if case.source not in self._sources:
            try:
                self._sources[case.source] = Source(self._run.reload(case).cases)
            except SymtestError as error:
                self._sources[case.source] = error
        if isinstance(found := self._sources[case.source], SymtestError):
            raise found
        return found


class Source:
    """The tests of one spec. Names may hold variables, so two loadings are paired by position."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self._families = [list(group) for _, group in itertools.groupby(cases, _family)]
        self._places = {
            (case.id, case.namesake): (number, index)
            for number, family in enumerate(self._families)
            for index, case in enumerate(family)
        }
        self._labels: dict[tuple[int, tuple[str, ...]], dict[str, list[int]]] = {}

    def own(self, case: Case) -> Case | None:
        """This loading's copy of a test that was loaded with the same variables."""
        place = self._places.get((case.id, case.namesake))
        return self._families[place[0]][place[1]] if place else None

    def counterpart(self, case: Case, other: "Source", names: tuple[str, ...]) -> Case | None:
        """Of one of these tests, in a loading where those variables have other values."""
        number, index = self._places[case.id, case.namesake]
        if len(self._families) != len(other._families):
            return None
        theirs = other._families[number]
        alike = other._by_label(number, names).get(_label(case, names), [])
        if len(alike) == 1:
            return theirs[alike[0]]
        # A value of the matrix may itself hold a variable.
        is_renamed = len(theirs) == len(self._families[number]) and (alike or "=" in _label(case))
        return theirs[index] if is_renamed else None

    def _by_label(self, number: int, names: tuple[str, ...]) -> dict[str, list[int]]:
        if (number, names) not in self._labels:
            labels = self._labels[number, names] = {}
            for index, case in enumerate(self._families[number]):
                labels.setdefault(_label(case, names), []).append(index)
        return self._labels[number, names]


def _family(case: Case) -> object:
    """The variants of one test stay together, and any other test stands alone."""
    return (case.location, Variant.family(case)) if case.trait(Variant) else id(case)


def _label(case: Case, without: Sequence[str] = ()) -> str:
    """A variable that is replaced narrows its axis of a matrix to one value."""
    variant = case.trait(Variant)
    parts = re.split(r",(?=\w+=)", variant.label[1:-1]) if variant else []
    return ",".join(part for part in parts if "=" not in part or part.split("=")[0] not in without)
