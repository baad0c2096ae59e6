"""What a test is: frozen, picklable data that any loader can make and any executor can move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

Scope = Literal["test", "run"]
_T = TypeVar("_T")


class Location(NamedTuple):
    """A place in a spec. Line 0 means the whole file."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Baseline(NamedTuple):
    """Known-good data: an absolute path, and a byte range if it is only part of that file."""

    path: str
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """One use of an action."""

    action: str
    location: Location
    args: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""  # The call as its author wrote it.
    check: str = ""  # What a check inspects, such as `return_code`. It has no effects.
    timeout: float | None = None
    baselines: tuple[Baseline, ...] = ()
    request: Any = None  # Typed arguments, as a NamedTuple that the action's package defines.


@dataclass(frozen=True, slots=True)
class Step:
    """Calls that pass, fail and retry together."""

    name: str
    calls: tuple[Call, ...]
    retries: int = 0
    resumable: bool = False  # Its effects are all files, so a later run may skip it once it passed.
    skip: str | None = None  # Why the step is left out.


@dataclass(frozen=True, slots=True)
class FixtureSpec:
    """A named, configured fixture."""

    name: str
    type: str
    location: Location
    config: Mapping[str, Any] = field(default_factory=dict)
    scope: Scope = "test"
    root: str = ""  # The folder of the file that declares it.


class Needs(NamedTuple):
    """What a scheduler must know about a test."""

    depends_on: tuple[str, ...] = ()
    cores: int | None = None
    seconds: float | None = None
    min_memory_mb: float = 0
    max_memory_mb: float | None = None
    priority: float = 0
    locks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Case:
    """One test, whatever format it was written in."""

    name: str
    location: Location
    steps: tuple[Step, ...]
    id: str = ""  # A name that is the same however the test was found; see `Session.key`.
    source: str = ""  # The absolute path that loads this test. `depends_on` looks within it.
    whole_source: bool = False  # The source holds no other test.
    format: str = ""  # The name of the loader.
    description: str = ""
    tags: tuple[str, ...] = ()
    folder: str | None = None  # The absolute working folder, or None for a fresh, temporary one.
    inherit_environment: bool = True
    default_environment: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    prepare: tuple[Call, ...] = ()  # Fills the folder before fixtures start, unless it resumes.
    fixtures: tuple[FixtureSpec, ...] = ()
    keep_going: bool = False
    leftovers: Scope = "test"  # Processes that a command leaves behind end with this.
    needs: Needs = field(default_factory=Needs)
    expected_failure: str | None = None  # Why it should fail, possibly empty; None if not.
    details: Mapping[str, Any] = field(default_factory=dict)  # Plain data, for the loader alone.
    constants: Mapping[str, str] = field(default_factory=dict)  # Variables known before it runs.
    traits: tuple[object, ...] = ()  # Facts for other packages, in types that they define.
    namesake: int = 1  # Counts the tests of one source that share an id.

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.name)
        object.__setattr__(self, "source", self.source or self.location.path)

    def calls(self) -> Iterator[Call]:
        return (call for step in self.steps if step.skip is None for call in step.calls)

    def trait(self, kind: type[_T]) -> _T | None:
        for each in self.traits:
            if isinstance(each, kind):
                return each
        return None
