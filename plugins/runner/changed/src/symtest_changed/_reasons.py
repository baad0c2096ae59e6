"""Why a test has to run. It is asked at the last moment, since another may write its input."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from symtest import Case, Session
from symtest_documents import display
from symtest_run import dependencies
from symtest_state.last_run import has_failed

from .fingerprints import Fingerprint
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

    def of(self, case: Case) -> str | None:
        """None if it can be left out."""
        return self._own(case, self._fingerprint(case)) or self._for_others(case)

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
            if any(spec.scope == "run" for spec in case.fixtures):
                return "a test that depends on it runs, and may need what it does to a fixture"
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
