"""One variant of a test with all its settings, ready to be applied to its case."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from symtest import Case, Location, Needs, Suite
from symtest_flags import Settings

if TYPE_CHECKING:
    from ._conditions import Condition


class Inputs(NamedTuple):
    patterns: tuple[str, ...]
    start: str
    place: Location


class Plan(NamedTuple):
    """A loader uses `variables`, `timeout` and `settings.strict`. `apply` sees to the rest."""

    settings: Settings = Settings()
    label: str = ""
    variables: Mapping[str, str] = {}
    """From `matrix` and `each`."""
    timeout: float | None = None
    retries: int = 0
    """Of the whole test. A loader that retries steps instead sets this to 0."""
    isolate: bool = False
    inputs: Inputs | None = None
    environment: Mapping[str, str] = {}
    default_environment: Mapping[str, str] = {}
    dropped_variables: tuple[str, ...] = ()
    """Those of the project's `env` that the test switches off with null."""
    needs: Needs | None = None
    expected_failure: bool | None = None
    skips: "tuple[Condition, ...]" = ()
    offers_work: bool = False
    """Whether `${work}` is filled in. A test without settings may mean a shell's variable."""

    def apply(self, case: Case, suite: Suite, *, name: str | None = None) -> Case:
        """`name` is that of all its variants together, if the case's own holds a variable."""
        if self is NO_SETTINGS:
            return case
        from ._applying import applied

        return applied(self, case, suite, name or case.name)


NO_SETTINGS = Plan()


class Start(NamedTuple):
    """A case's trait: what is done where the test runs, before anything else."""

    skips: "tuple[Condition, ...]"
    offers_work: bool
    retries: int
