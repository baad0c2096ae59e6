"""Which test may start next. Pure bookkeeping: no threads and no clock."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from symtest import Case
from symtest_run import dependencies

from ._capacity import Capacity, share_cores

_Ticket = tuple[float, float, int, int]


class _Gate(NamedTuple):
    """Tests that wait for the same others, as the variants of one test do."""

    waits_for: set[int]
    dependants: list[int]


class Queue:
    """Hands out indexes: by priority, then longest first if parallel, then as they became ready.

    A test that waits for cores or memory holds back those behind it, so that it cannot starve. One
    that waits for a lock does not.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        capacity: Capacity,
        mean_seconds: Callable[[Case], float | None],
    ) -> None:
        self.cases = cases
        self.cores = share_cores(cases, capacity)
        self.unstarted = set(range(len(cases)))
        self._mean_seconds = mean_seconds
        self._capacity = capacity
        self._free_cores = capacity.cores
        self._running: set[int] = set()
        self._held: set[str] = set()
        self._parked: defaultdict[str, list[_Ticket]] = defaultdict(list)
        self._ready: list[_Ticket] = []
        self._arrivals = itertools.count()
        self._gates: defaultdict[int, list[_Gate]] = defaultdict(list)
        graph, gates = dependencies(cases), dict[int, _Gate]()
        for index, needed in graph.items():
            if id(needed) not in gates:
                gates[id(needed)] = gate = _Gate(set(needed), [])
                for other in gate.waits_for:
                    self._gates[other].append(gate)
            gates[id(needed)].dependants.append(index)
        for index in range(len(cases)):
            if not graph.get(index):
                self._admit(index)

    def take(self) -> int | None:
        while self._ready:
            index = self._ready[0][-1]
            needs = self.cases[index].needs
            if busy := next((lock for lock in needs.locks if lock in self._held), None):
                heappush(self._parked[busy], heappop(self._ready))
                self._wake(needs.locks)
                continue
            if self._running and not self._fits(index):
                return None
            heappop(self._ready)
            self.unstarted.remove(index)
            self._running.add(index)
            self._free_cores -= self.cores[index]
            self._held.update(needs.locks)
            return index
        return None

    def finish(self, index: int, *, satisfied: bool) -> list[tuple[int, int]]:
        """Returns the tests that now cannot run, each with the dependency that let it down."""
        locks = self.cases[index].needs.locks
        self._running.remove(index)
        self._free_cores += self.cores[index]
        self._held.difference_update(locks)
        self._wake(locks)
        if satisfied:
            gates = self._gates.get(index, ())
            for gate in gates:
                gate.waits_for.remove(index)
            opened = (gate for gate in gates if not gate.waits_for)
            for dependant in sorted(each for gate in opened for each in gate.dependants):
                self._admit(dependant)
            return []
        doomed, causes = [], [index]
        for cause in causes:
            gates = self._gates.get(cause, ())
            for dependant in sorted(each for gate in gates for each in gate.dependants):
                self.unstarted.remove(dependant)
                doomed.append((dependant, cause))
                causes.append(dependant)
            for gate in gates:
                gate.dependants.clear()
        return doomed

    def _admit(self, index: int) -> None:
        case = self.cases[index]
        seconds = 0.0
        if self._capacity.cores:
            seconds = self._mean_seconds(case) or case.needs.seconds or 0
        heappush(self._ready, (-case.needs.priority, -seconds, next(self._arrivals), index))

    def _fits(self, index: int) -> bool:
        memory = sum(self.cases[each].needs.min_memory_mb for each in (index, *self._running))
        return self.cores[index] <= self._free_cores and memory <= self._capacity.memory_mb

    def _wake(self, locks: Sequence[str]) -> None:
        for lock in locks:
            if lock not in self._held and self._parked[lock]:
                heappush(self._ready, heappop(self._parked[lock]))
