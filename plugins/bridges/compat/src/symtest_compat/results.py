"""symtest-cli's result classes, and the way to and from a Comparison."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

import symtest
from symtest import Comparison, SymtestError
from symtest_explain import Evidence, strict


@dataclass
class Difference:
    position: Any = None
    expected: Any = None
    actual: Any = None
    diff_type: str = "content"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class ChannelResult:
    name: str
    passed: bool
    rtol: float | None = None
    atol: float | None = None
    stats: Any = None
    extra_stats: Any = None
    differences: list[Any] = field(default_factory=list)


@dataclass
class ComparisonResult:
    file1: Any = None
    file2: Any = None
    start_line: int = 0
    end_line: int | None = None
    start_column: int = 0
    end_column: int | None = None
    identical: bool | None = None
    differences: list[Any] = field(default_factory=list)
    error: str | None = None
    similarity: float | None = None
    truncated: bool = False
    error_stats: dict[str, Any] | None = None
    command_output: str | None = None
    channels: list[ChannelResult] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def from_comparison(comparison: Comparison, baseline: Any, actual: Any) -> ComparisonResult:
    evidence = Evidence.of(comparison)
    return ComparisonResult(
        baseline,
        actual,
        identical=comparison.identical,
        differences=[Difference(*each) for each in comparison.differences],
        truncated=comparison.count > len(comparison.differences),
        similarity=evidence.similarity,
        error_stats=None if evidence.error_stats is None else dict(evidence.error_stats),
        command_output=evidence.command_output,
        channels=[ChannelResult(**row) for row in evidence.channels or ()],
    )


def to_comparison(result: ComparisonResult) -> Comparison:
    if result.error:
        raise SymtestError(str(result.error))
    if result.identical is None:
        raise SymtestError("the comparator gave no verdict: it must set 'identical'")
    listed = [] if result.identical else [*map(_difference, result.differences or ())]
    evidence = Evidence(
        error_stats=strict(result.error_stats),
        similarity=strict(result.similarity),
        command_output=strict(result.command_output),
        channels=strict([vars(channel) for channel in result.channels]) or None,
    )
    return evidence.onto(Comparison(tuple(listed), total=int(not result.identical)))


def _difference(given: Any) -> symtest.Difference:
    fields = given if isinstance(given, dict) else getattr(given, "__dict__", {"position": given})
    sides = strict(fields.get("expected")), strict(fields.get("actual"))
    return symtest.Difference(
        str(fields.get("position")), *sides, str(fields.get("diff_type", "content"))
    )
