"""Finding each test's counterpart, and making sure that the two can differ."""

import itertools
from collections.abc import Sequence

from symtest import Case, Invalid, Problem, Session, SymtestError
from symtest_flags import Facts, Flags, assigned
from symtest_masking import Secrets
from symtest_run import dependencies
from symtest_run.following import reachable

from ._loading import Loading
from ._model import Counterpart
from ._uses import late_names, loaded_values


def counterparts(cases: Sequence[Case], session: Session) -> list[Counterpart]:
    """Raises SymtestError if the reference cannot be loaded, or a name has no use."""
    sides = _Sides(session)
    found = [*map(sides.counterpart, cases)]
    # A test of another shard may be the one that uses it.
    users = [*cases, *(Facts.of(session).loaded if Facts.of(session).shard else ())]
    must_be_used = any(each.case for each in found) and not Facts.of(session).is_one_of_many
    for name in sides.replaced if must_be_used else ():
        if not any(sides.uses(case, name) for case in users):
            raise SymtestError(
                f"--against: no selected test uses the variable {name!r}, so both runs would be"
                " the same; it must reach a command, its environment, its inputs or a fixture,"
                f" and a shell's own ${name} gets it only through 'env'"
            )
    return found


class _Sides:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.replaced = assigned(Flags.of(session).against_variables)
        self._given = Loading({}, session)
        self._reference = Loading(self.replaced, session)
        self._probes: dict[tuple[str, str], Loading] = {}
        if len(self.replaced) == 1:
            self._probes[next(iter(self.replaced.items()))] = self._reference
        self._graphs: dict[str, tuple[dict[int, list[int]], dict[int, int]]] = {}
        self._uses: dict[tuple[int, str], bool] = {}

    def counterpart(self, case: Case) -> Counterpart:
        if not (own := self._own(case)):
            return Counterpart(None, "its spec cannot be loaded again, which --against needs")
        try:
            other = self._in(self._reference, own)
        except SymtestError as error:
            mask = Secrets.of(self._session).mask
            raise Invalid(
                Problem(mask(f"with the variables of --against: {message}"), place)
                for message, place in error.problems
            ) from None
        if not other:
            return Counterpart(None, "with the variables of --against there is no such test")
        if not any(call.baselines for call in own.calls()) and not self._is_timed():
            return Counterpart(other)
        return self._with_doubts(own, other)

    def _with_doubts(self, own: Case, other: Case) -> Counterpart:
        remark = ""
        if not any(self.uses(own, name) for name in self.replaced):
            remark = "it uses no variable of --against, so both runs are the same"
        for name, maker in itertools.product(self.replaced, self._needed(own)):
            if not self.uses(maker, name):
                continue
            remark = f"both of its runs see only what the new run of {maker.name!r} has left"
            if not self.uses(own, name):
                cause = f"it gets {name!r} only through {maker.name!r}, and {remark}"
                return Counterpart(None, f"{cause}; build in a fixture instead")
        return Counterpart(other, remark)

    def _is_timed(self) -> bool:
        return Flags.of(self._session).slowdown_limit is not None

    def uses(self, case: Case, name: str) -> bool:
        if not (own := self._own(case)):
            return False
        if (key := (id(own), name)) not in self._uses:
            # The value may be the one that the test has anyway, so another is tried too.
            values = self.replaced[name], f"{self.replaced[name]}1"
            self._uses[key] = self._reads(own, name) or any(
                self._changes(own, name, value) for value in values
            )
        return self._uses[key]

    def _reads(self, own: Case, name: str) -> bool:
        """While it runs. A format may have a variable that no flag can set, such as `root`."""
        if name not in late_names(own):
            return False
        other = self._in(self._reference, own)
        return other is None or other.constants.get(name) == self.replaced[name]

    def _changes(self, own: Case, name: str, value: str) -> bool:
        if (name, value) not in self._probes:
            self._probes[name, value] = Loading({name: value}, self._session)
        try:
            other = self._in(self._probes[name, value], own)
        except SymtestError as error:
            # Such as `inputs` that are not there. Another test's error says nothing of this one.
            places = {own.location, *(call.location for call in (*own.prepare, *own.calls()))}
            return own.whole_source or any(place in places for _, place in error.problems)
        return other is None or loaded_values(other) != loaded_values(own)

    def _own(self, case: Case) -> Case | None:
        try:
            return self._given.source_of(case).own(case)
        except SymtestError:
            return None

    def _in(self, loading: Loading, own: Case) -> Case | None:
        return self._given.source_of(own).counterpart(own, loading.source_of(own), loading.names)

    def _needed(self, own: Case) -> list[Case]:
        """The tests that it depends on, directly or not."""
        if not own.needs.depends_on:
            return []
        cases = self._given.source_of(own).cases
        if own.source not in self._graphs:
            indexes = {id(case): index for index, case in enumerate(cases)}
            self._graphs[own.source] = dependencies(cases), indexes
        graph, indexes = self._graphs[own.source]
        return [cases[index] for index in reachable(indexes[id(own)], graph)]
