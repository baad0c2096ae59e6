"""The tests that a program writes itself, as symtest-cli's values."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from ._mappings import WithFallback

EXECUTION = ("command", "args", "timeout", "retry_count", "env", "outputs", "steps")
SCHEDULING = ("depends_on", "resources")


@dataclass
class TestStep:
    __test__ = False

    command: str
    args: list[str] = field(default_factory=list)
    expected: dict[str, Any] = field(default_factory=dict)
    timeout: float | None = None
    retry_count: int = 0
    outputs: list[str] = field(default_factory=list)

    @classmethod
    def from_flat(
        cls,
        command: str,
        args: list[str],
        expected: dict[str, Any] | None = None,
        timeout: float | None = None,
        retry_count: int = 0,
        outputs: list[str] | None = None,
    ) -> TestStep:
        return cls(command, args, expected or {}, timeout, retry_count, outputs or [])


@dataclass
class TestCase:
    """A flat case as a value: `to_dict` gives an entry for a case file."""

    __test__ = False

    name: str
    command: str = ""
    args: list[str] = field(default_factory=list)
    expected: dict[str, Any] = field(default_factory=dict)
    description: str = ""
    timeout: float | None = None
    resources: dict[str, Any] | None = None
    steps: list[Any] | None = None
    tags: list[str] = field(default_factory=list)
    retry_count: int = 0
    expected_failure: bool = False
    xfail_reason: str = ""
    xfail_quiet: bool = False
    depends_on: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        # symtest-cli takes None for each of these.
        for name in ("args", "tags", "depends_on", "outputs"):
            if getattr(self, name) is None:
                setattr(self, name, [])
        for name in ("expected", "env"):
            if getattr(self, name) is None:
                setattr(self, name, {})

    @property
    def is_single_command(self) -> bool:
        return self.steps is None

    @property
    def all_steps(self) -> list[Any]:
        if self.steps is not None:
            return self.steps
        how = self.timeout, self.retry_count, self.outputs
        return [TestStep(self.command, self.args, self.expected, *how)]

    def to_dict(self) -> dict[str, Any]:
        """Its keys are flat, but symtest-cli's `execution` and `scheduling` can be looked up."""
        flat = {key: value for key, value in asdict(self).items() if value is not None}
        layers = {
            "execution": {key: flat[key] for key in EXECUTION if key in flat},
            "scheduling": {key: flat[key] for key in SCHEDULING if key in flat},
        }
        return WithFallback.of(flat, layers)
