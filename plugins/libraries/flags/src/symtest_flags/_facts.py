"""What one package finds out about a run, and others act on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symtest import Case, Executor, Session


class ShardPlan(NamedTuple):
    number: int = 1
    of: int = 1
    split: str = ""
    """Identifies which test went to which shard."""


class Facts:
    """Each has its default if the package that would set it is not installed."""

    def __init__(self) -> None:
        self.loaded: Sequence[Case] = ()
        """The tests that were found, before any selector saw them."""
        self.only_loads = False
        """The command looks at the tests, and runs none."""
        self.picks_tests = False
        """A selector picked tests one by one, by name or by their last verdict."""
        self.chosen_by_tag = False
        self.shard: ShardPlan | None = None
        self.is_one_of_many = False
        """Another run has planned the whole suite, and this one runs a single test of it."""
        self.keeps_changes = False
        """Proposed baselines are being saved for `symtest review`."""
        self.writes_page = False
        """An HTML report was asked for."""
        self.mean_seconds: Callable[[Case], float | None] = lambda case: None
        self.recent_seconds: Callable[[Case], Sequence[float]] = lambda case: ()
        """The wall times of a test's latest passes."""
        self.slow_factor = 1.5
        """A test is slow if it takes over this many times its mean."""
        self.executor: Executor | None = None
        """One that takes the place of the execution mode's."""
        self.rerun_flags: set[str] = set()
        """Flags without which a rerun would test something else."""

    @classmethod
    def of(cls, session: Session) -> "Facts":
        if cls not in session.facts:
            session.facts.setdefault(cls, cls())
        facts: Facts = session.facts[cls]
        return facts
