"""Why a test has to run. It is asked at the last moment, since another may write its input."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from symtest import Case, Session
from symtest_documents import display
from symtest_run import dependencies
from symtest_run.following import reachable
from symtest_state.last_run import has_failed

from .fingerprints import Fingerprint, digest
from .observations import Observation
from .record import Entry
from .states import ABSENT, UNKNOWN, Input, States


class Reasons:
    def __init__(
        self,
        session: Session,
        cases: Mapping[str, Case],
        entries: Mapping[str, Entry],
        states: States,
        fingerprint: Callable[[Case], Fingerprint],
    ) -> None:
        """`cases` and `entries` go by the tests' keys."""
        self._session, self._cases, self._entries = session, cases, entries
        self._states, self._fingerprint = states, fingerprint
        self._has_failed = has_failed(session)
        self._companies = companies(self._cases, entries)
        self._in_use: set[str] = set()
        self._altered: set[str] = set()
        """Both are names of shared fixtures."""
        self._forecasts: dict[str, bool] = {}

    def of(self, case: Case) -> str | None:
        """None if it can be left out."""
        if self._session.accepts_baselines:
            return "an update must not break another test that shares the baseline"
        key = self._session.key(case)
        return (
            self._own(key, self._fingerprint(case))
            or self._for_fixtures(key, shared_fixture_names(case))
            or self._for_readers(key)
        )

    def note_run(self, case: Case, seen: Observation) -> None:
        self._forecasts = {}  # It may have written another's input.
        self._in_use |= shared_fixture_names(case)
        if seen.may_alter_fixtures:
            self._altered |= shared_fixture_names(case)

    def _own(self, key: str, fingerprint: Fingerprint) -> str | None:
        if not (entry := self._entries.get(key)) or key not in self._cases:
            return "it has not been observed before"
        if self._has_failed(self._cases[key]):
            return "it failed last time"
        fingerprint = fingerprint._replace(company=self._companies.get(key, ""))
        if cause := fingerprint.difference(entry.fingerprint):
            return cause
        inputs = entry.observation.inputs
        changed = next((what for what, old in inputs.items() if self._states.of(what) != old), None)
        return entry.observation.doubt or (changed and self._describe(changed, inputs[changed]))

    def _describe(self, what: Input, old: str) -> str:
        name = display(what.path)
        if old == UNKNOWN:
            return f"{name} changed while it ran"
        if ABSENT in (old, self._states.of(what)):
            return f"{name} has appeared" if old == ABSENT else f"{name} is gone"
        if what.kind == "listing":
            return f"the list of files in {name} changed"
        return f"{name} changed"

    def _any_runs(self, keys: Iterable[str]) -> bool:
        """Judged as if its turn came now, but for its number of threads, which is not yet known."""
        forecasts = self._forecasts
        for key in keys:
            if key not in forecasts:
                now, entry = self._fingerprint(self._cases[key]), self._entries.get(key)
                now = now._replace(environment=entry.fingerprint.environment) if entry else now
                forecasts[key] = self._own(key, now) is not None
            if forecasts[key]:
                return True
        return False

    def _for_fixtures(self, key: str, names: set[str]) -> str | None:
        """No trace shows what a service remembers from one test to the next."""
        if altered := names & self._altered:
            return f"an earlier test may have altered the fixture {min(altered)!r}"
        for name in sorted(names) if self._entries[key].observation.may_alter_fixtures else ():
            if name in self._in_use or self._any_runs(self._users[name]):
                return f"it may alter the fixture {name!r}, which another test that runs uses"
        return None

    def _for_readers(self, key: str) -> str | None:
        """What it leaves behind may be what another test starts from."""
        for what, old in self._entries[key].observation.outputs.items():
            if (now := self._states.of(what)) == old:
                continue
            readers = self._lookers.get(what.path, set())
            if ABSENT in (old, now):
                readers = readers | self._lookers.get(f"{os.path.dirname(what.path)}/", set())
            if readers - self._writers[what.path]:
                return f"another test reads {display(what.path)}, which this one writes"
            # A test that runs may look at what it never did before.
            if self._any_runs(self._dependants(key)) or self._any_runs(self._heirs(key, what.path)):
                return f"a later test runs, and {display(what.path)} is not as this one left it"
        return None

    def _heirs(self, key: str, path: str) -> Iterable[str]:
        """The tests after it, up to the next that writes the path."""
        for other in self._keys[self._places[key] + 1 :]:
            if other in self._writers[path]:
                return
            yield other

    def _dependants(self, key: str) -> Iterable[str]:
        """The tests that depend on it, directly or not."""
        return (self._keys[index] for index in reachable(self._places[key], self._needed_by))

    @cached_property
    def _keys(self) -> list[str]:
        return [*self._cases]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self._keys)}

    @cached_property
    def _needed_by(self) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {}
        for index, needed in dependencies([*self._cases.values()]).items():
            for each in needed:
                found.setdefault(each, set()).add(index)
        return found

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        return _by_value((key, shared_fixture_names(case)) for key, case in self._cases.items())

    @cached_property
    def _writers(self) -> dict[str, set[str]]:
        return _by_value((key, [what.path for what in seen.outputs]) for key, seen in self._seen())

    @cached_property
    def _lookers(self) -> dict[str, set[str]]:
        """A folder that is listed has a slash at its end."""
        return _by_value(
            (key, [f"{path}/" if kind == "listing" else path for path, kind in seen.inputs])
            for key, seen in self._seen()
        )

    def _seen(self) -> Iterable[tuple[str, Observation]]:
        return (
            (key, self._entries[key].observation) for key in self._cases if key in self._entries
        )


def companies(cases: Mapping[str, Case], entries: Mapping[str, Entry]) -> dict[str, str]:
    """For each test: a digest of those before it that may alter a fixture which it shares."""
    found = {}
    so_far: dict[str, str] = {}
    for key, case in cases.items():
        names = sorted(shared_fixture_names(case))
        if any(name in so_far for name in names):
            found[key] = digest([so_far.get(name) for name in names])
        if names and (entry := entries.get(key)) and entry.observation.may_alter_fixtures:
            own = key, entry.fingerprint._replace(company=""), entry.observation.inputs
            so_far |= {name: digest([so_far.get(name), own]) for name in names}
    return found


def shared_fixture_names(case: Case) -> set[str]:
    """The names of the fixtures that it shares with the whole run."""
    return {spec.name for spec in case.fixtures if spec.scope == "run"}


def _by_value(pairs: Iterable[tuple[str, Iterable[str]]]) -> dict[str, set[str]]:
    keys: dict[str, set[str]] = {}
    for key, values in pairs:
        for value in values:
            keys.setdefault(value, set()).add(key)
    return keys
