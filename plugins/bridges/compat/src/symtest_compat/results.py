"""symtest-cli's result classes, and the way to and from a Comparison."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import symtest
from symtest import Comparison, SymtestError
from symtest_explain import Evidence, printable, strict

from ._mappings import WithFallback, by_channel

WINDOW = ("start_line", "end_line", "start_column", "end_column")


@dataclass
class Difference:
    position: Any = None
    expected: Any = None
    actual: Any = None
    diff_type: str = "content"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        old, new = (
            "nothing" if side is None else repr(side) for side in (self.expected, self.actual)
        )
        kind = "" if self.diff_type == "content" else f" ({self.diff_type})"
        return f"{self.position}: expected {old}, got {new}{kind}"


class _ChannelDifference(dict[str, Any]):
    """symtest 0.1.0 gave a dictionary here, and symtest-cli gives a `Difference`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def to_dict(self) -> dict[str, Any]:
        return dict(self)


@dataclass
class ChannelResult:
    name: str
    passed: bool
    rtol: float | None = None
    atol: float | None = None
    stats: Any = None
    extra_stats: Any = None
    differences: list[Any] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return channel_line(vars(self))


def channel_line(channel: Mapping[str, Any]) -> str:
    verdict = "PASS" if channel.get("passed") else "FAIL"
    limits = f"rtol={channel.get('rtol')}, atol={channel.get('atol')}"
    line = f"channel {channel.get('name')!r}: {verdict} with {limits}"
    stats = channel.get("stats") or {}
    if "mismatched" in stats and "total" in stats:
        line += f"; {stats['mismatched']} of {stats['total']} values differ"
    return line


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
    file1_size: int | None = None
    file2_size: int | None = None

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self) | {"range": {name: getattr(self, name) for name in WINDOW}}
        if isinstance(self.error_stats, WithFallback):
            data["error_stats"] = WithFallback.of(data["error_stats"], self.error_stats.fallback)
        return data

    def to_json(self) -> str:
        return json.dumps(strict(self.to_dict()), indent=2)

    def to_html(self) -> str:
        from html import escape

        headline, *details = (escape(printable(line)) for line in self._lines())
        verdict = "identical" if self.identical else "different"
        heading = f"<h1 class='{'error' if self.error else verdict}'>{headline}</h1>"
        body = "\n".join(details)
        return (
            f"<!doctype html>\n<html><meta charset='utf-8'><title>{headline}</title>\n"
            f"{heading}\n<pre>{body}</pre>\n</html>\n"
        )

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        yield self._headline()
        for number, difference in enumerate(self.differences, 1):
            yield f"{number}. {difference}"
        if self.truncated:
            yield "... and more differences not shown"
        if self.similarity is not None:
            yield f"Similarity Index: {self.similarity:.2f}"
        for name, value in (self.error_stats or {}).items():
            yield f"{name}: {value}"
        yield from map(str, self.channels)

    def _headline(self) -> str:
        if self.error:
            return f"Error during comparison: {self.error}"
        if self.identical is None:
            return "The comparison has no verdict"
        parts = (
            _span("lines", self.start_line, self.end_line),
            _span("columns", self.start_column, self.end_column),
        )
        where = "".join(f", {part}" for part in parts if part)
        if self.identical:
            return f"The files are identical{where}"
        count = len(self.differences)
        return f"The files are different{where}: {count} difference{'' if count == 1 else 's'}"


def _span(unit: str, start: int, end: int | None) -> str:
    """Counted from 1, for a reader."""
    if end is not None:
        return f"{unit} {start + 1}-{end + 1}"
    return f"{unit} {start + 1} onward" if start else ""


class Raised(ComparisonResult):
    """The result of a comparator that raised. A run raises the error again, to report it whole."""

    def __init__(self, baseline: Any, actual: Any, cause: Exception) -> None:
        super().__init__(baseline, actual, identical=False, error=str(cause) or repr(cause))
        self.cause = cause


def size_of(path: Any) -> int | None:
    return os.path.getsize(path) if path is not None and os.path.isfile(path) else None


def from_comparison(comparison: Comparison, baseline: Any, actual: Any) -> ComparisonResult:
    evidence = Evidence.of(comparison)
    statistics = None if evidence.error_stats is None else dict(evidence.error_stats)
    return ComparisonResult(
        baseline,
        actual,
        identical=comparison.identical,
        differences=[Difference(*each) for each in comparison.differences],
        truncated=comparison.count > len(comparison.differences),
        similarity=evidence.similarity,
        error_stats=by_channel(evidence.channels, statistics) if evidence.channels else statistics,
        command_output=evidence.command_output,
        channels=[*map(_channel, evidence.channels or ())],
        file1_size=size_of(baseline),
        file2_size=size_of(actual),
    )


def _channel(row: Mapping[str, Any]) -> ChannelResult:
    channel = ChannelResult(**row)
    channel.differences = [*map(_ChannelDifference, channel.differences)]
    return channel


def to_comparison(result: ComparisonResult) -> Comparison:
    if result.error:
        raise result.cause if isinstance(result, Raised) else SymtestError(str(result.error))
    if result.identical is None:
        raise SymtestError("the comparator gave no verdict: it must set 'identical'")
    listed = [] if result.identical else [*map(_difference, result.differences or ())]
    evidence = Evidence(
        error_stats=strict(_overall_statistics(result)),
        similarity=strict(result.similarity),
        command_output=strict(result.command_output),
        channels=strict([*map(_channel_row, result.channels)]) or None,
    )
    return evidence.onto(Comparison(tuple(listed), total=int(not result.identical)))


def _overall_statistics(result: ComparisonResult) -> dict[str, Any] | None:
    """Reports find those of each channel in its row."""
    statistics = result.error_stats
    if not isinstance(statistics, WithFallback):
        return statistics
    names = {channel.name for channel in result.channels}
    return {**statistics.fallback, **{k: v for k, v in statistics.items() if k not in names}}


def _channel_row(channel: ChannelResult) -> dict[str, Any]:
    listed = [vars(each) if isinstance(each, Difference) else each for each in channel.differences]
    return vars(channel) | {"differences": listed}


def _difference(given: Any) -> symtest.Difference:
    fields = given if isinstance(given, dict) else getattr(given, "__dict__", {"position": given})
    sides = strict(fields.get("expected")), strict(fields.get("actual"))
    return symtest.Difference(
        str(fields.get("position")), *sides, str(fields.get("diff_type", "content"))
    )
