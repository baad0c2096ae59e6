"""Why a test has to run. It is asked at the last moment, since another may write its input."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from symtest import Case, Session
from symtest_documents import display
from symtest_run import dependencies
from symtest_state.last_run import has_failed

from .fingerprints import Fingerprint
from .observations import Observation
from .record import Entry
from .states import ABSENT, UNKNOWN, Input, States


class Reasons:
    def __init__(
        self,
        session: Session,
        cases: Sequence[Case],
        entries: Mapping[str, Entry],
        states: States,
        fingerprint: Callable[[Case], Fingerprint],
    ) -> None:
        self._session, self._cases, self._entries = session, cases, entries
        self._states, self._fingerprint = states, fingerprint
        self._has_failed = has_failed(session)
        self._in_use: set[str] = set()
        self._altered: set[str] = set()
        self._will_be_used: dict[str, bool] = {}

    def of(self, case: Case) -> str | None:
        """None if it can be left out."""
        if self._session.accepts_baselines:
            return "an update must not break another test that shares the baseline"
        own = self._own(case, self._fingerprint(case))
        return own or self._for_fixtures(case) or self._for_others(case)

    def note_run(self, case: Case, seen: Observation) -> None:
        self._in_use |= _shared_fixtures(case)
        self._will_be_used = {}  # It may have written another's input.
        if seen.may_alter_fixtures or seen.doubt:
            self._altered |= _shared_fixtures(case)

    def _for_fixtures(self, case: Case) -> str | None:
        """No trace shows what a service remembers from one test to the next."""
        if not (names := _shared_fixtures(case)):
            return None
        if altered := names & self._altered:
            return f"an earlier test may have altered the fixture {min(altered)!r}"
        if self._entries[self._session.key(case)].observation.may_alter_fixtures:
            for name in sorted(names):
                if name in self._in_use or self._has_a_user_that_runs(name):
                    return f"it may alter the fixture {name!r}, which another test that runs uses"
        return None

    def _has_a_user_that_runs(self, name: str) -> bool:
        if name not in self._will_be_used:
            users = (case for case in self._cases if name in _shared_fixtures(case))
            self._will_be_used[name] = any(self._own(c, self._unscheduled(c)) for c in users)
        return self._will_be_used.get(name, True)

    def _own(self, case: Case, fingerprint: Fingerprint | None) -> str | None:
        if not (entry := self._entries.get(self._session.key(case))):
            return "it has not been observed before"
        if self._has_failed(case):
            return "it failed last time"
        if cause := fingerprint and fingerprint.difference(entry.fingerprint):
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
        return (
            f"the list of files in {name} changed" if what.kind == "listing" else f"{name} changed"
        )

    def _for_others(self, case: Case) -> str | None:
        """What it leaves behind may be what another test starts from."""
        key = self._session.key(case)
        outputs = self._entries[key].observation.outputs
        changed = (what for what, old in outputs.items() if self._states.of(what) != old)
        if key in self._dependants and self._any_dependant_runs(key):
            if what := next(changed, None):
                return f"a test that depends on it runs, and {display(what.path)} is not as it was"
        elif what := next((what for what in changed if what.path in self._shared_paths), None):
            return f"another test reads {display(what.path)}, which is not as this one left it"
        return None

    def _any_dependant_runs(self, key: str) -> bool:
        """Also at several removes."""
        waiting, seen = [key], {key}
        for each in waiting:
            for other, case in self._dependants.get(each, {}).items():
                if other not in seen and self._own(case, self._unscheduled(case)):
                    return True
                waiting += [] if other in seen else [other]
                seen.add(other)
        return False

    def _unscheduled(self, case: Case) -> Fingerprint | None:
        """Its number of threads is not known yet, so its environment is taken to be the same."""
        if not (entry := self._entries.get(self._session.key(case))):
            return None
        return self._fingerprint(case)._replace(environment=entry.fingerprint.environment)

    @cached_property
    def _dependants(self) -> dict[str, dict[str, Case]]:
        """By their keys."""
        found: dict[str, dict[str, Case]] = {}
        keys = [*map(self._session.key, self._cases)]
        for index, needed in dependencies(self._cases).items():
            for each in needed:
                found.setdefault(keys[each], {})[keys[index]] = self._cases[index]
        return found

    @cached_property
    def _shared_paths(self) -> set[str]:
        """Those that one chosen test writes, and another looks at."""
        entries = filter(None, map(self._entries.get, map(self._session.key, self._cases)))
        seen = [entry.observation for entry in entries]
        written = {what.path for each in seen for what in each.outputs}
        shared: set[str] = set()
        for each in seen if written else ():
            looked_at = written.intersection(what.path for what in each.inputs)
            shared |= looked_at.difference(what.path for what in each.outputs)
        return shared


def _shared_fixtures(case: Case) -> set[str]:
    return {spec.name for spec in case.fixtures if spec.scope == "run"}
