"""How much may run at once, and each test's share of it."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symtest import Case, Session
from symtest_flags import Flags

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "NPROC")


def cpu_count() -> int:
    """The CPUs that this process may use, within its container's quota."""
    from ._cgroups import cpu_limit

    usable = getattr(os, "sched_getaffinity", None)
    cpus = len(usable(0)) if usable else os.cpu_count() or 1
    return math.ceil(min(cpus, cpu_limit()))


class Capacity(NamedTuple):
    slots: int = 1
    cores: int = 0
    """The pool that tests share; 0 is a serial run, which has no pool and keeps file order."""
    most_cores: int = 0
    """What one test can get."""
    memory_mb: float = math.inf

    @classmethod
    def local(cls, session: Session, cases: Sequence[Case]) -> "Capacity":
        """This machine's or container's, with two cores spared on a large one."""
        asked = Flags.of(session).workers
        cpus = cpu_count()
        slots = asked or cpus
        pool = max(1, cpus - 2, asked or 0)
        memory = math.inf
        if any(case.needs.min_memory_mb for case in cases):
            import psutil

            from ._cgroups import memory_limit

            memory = min(psutil.virtual_memory().total, memory_limit()) / 2**20
        return cls(slots, max(pool, min(slots, 2)), pool, memory)


def share_cores(cases: Sequence[Case], capacity: Capacity) -> list[int]:
    """Tests that name no number of cores split the pool by their expected weight."""
    weights = [
        0 if case.needs.cores else (case.needs.seconds or 0) + case.needs.min_memory_mb / 100
        for case in cases
    ]
    total = sum(weights) or 1
    return [
        min(capacity.cores, case.needs.cores or max(1, int(capacity.most_cores * weight / total)))
        for case, weight in zip(cases, weights, strict=True)
    ]


def with_thread_variables(case: Case, cores: int) -> Case:
    """Tell a solver its share. A test that declares its whole environment is left alone."""
    if not cores or not case.inherit_environment:
        return case
    variables = dict.fromkeys(_THREAD_VARIABLES, str(cores))
    return replace(case, default_environment={**case.default_environment, **variables})
