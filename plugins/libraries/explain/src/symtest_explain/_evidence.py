"""What a comparison found besides its differences.

It is stored in `Comparison.details`, where archives, users' programs and other comparators expect
it. Only this module knows that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

from symtest import Comparison, Difference


class ErrorStatistics(TypedDict, total=False):
    total_numeric_cells: int
    mismatched_cells: int
    max_abs_error: float
    max_abs_error_at: str | None
    max_rel_error: float
    max_rel_error_at: str | None
    mean_abs_error: float
    rms_abs_error: float


class Series(TypedDict):
    """A sample of the numbers around the worst. Reports draw it where there are no plots."""

    label: str
    first: str
    last: str
    index: list[int]
    expected: list[float]
    actual: list[float]
    error: list[float]
    allowed: list[float]


class Curve(TypedDict):
    """Both sides along one axis. The lists are all of one length, in the order of `at`."""

    name: str
    axis: str
    """What `at` counts, such as `row`."""
    at: list[int]
    x_name: str
    x: list[float]
    """The baseline's values of a rising column, such as time. Empty if there is none."""
    expected: list[float]
    actual: list[float]
    error: list[float]
    allowed: list[float]
    """NaN where the pair has no tolerance of its own."""
    differs: list[bool]
    count: int
    """How many points there were before thinning."""


class MapAxis(TypedDict):
    name: str
    first: int
    last: int
    step: int
    """How many indexes one cell covers."""


class Map(TypedDict):
    """Where an array of two or more axes differs."""

    down: MapAxis
    across: MapAxis
    folded: list[str]
    """Further axes, over which each cell holds the worst."""
    measure: str
    cells: list[list[float]]
    """0 where all match, and infinite where a value is not finite on one side."""


class Plot(TypedDict):
    """One field that differs."""

    name: str
    caption: str
    map: Map | None
    curves: list[Curve]
    """The worst first."""


class FieldDifference(TypedDict):
    name: str
    mismatched: int
    worst_at: str
    error: float
    error_over_tolerance: float
    box: list[list[int]]
    """For two or more axes, the first and the last index of a mismatch on each."""


class Evidence(NamedTuple):
    type: str | None = None
    """The comparator's name."""
    actual: str | None = None
    baseline: str | None = None
    """Both as the spec names them."""
    error_stats: ErrorStatistics | None = None
    series: Series | None = None
    similarity: float | None = None
    command_output: str | None = None
    """What a comparator that runs a program saw it print."""
    channels: Sequence[Mapping[str, Any]] | None = None
    """One row for each named array, which reports pass on as it is."""
    changed: Sequence[str] | None = None
    """For two folders, the paths within them that differ."""
    partial: bool | None = None
    """There may be more differences than were counted."""
    fields: Sequence[FieldDifference] | None = None
    """Those that differ, worst first."""
    plots: Sequence[Plot] | None = None
    """Worst first, and only if `Flags.wants_plots`."""
    unplotted: int | None = None
    """How many more fields would have a plot."""

    @classmethod
    def of(cls, comparison: Comparison) -> "Evidence":
        return cls._make(map(comparison.details.get, cls._fields))

    def onto(self, comparison: Comparison) -> Comparison:
        """The comparison with this evidence added."""
        given = {
            name: value for name, value in zip(self._fields, self, strict=True) if value is not None
        }
        return replace(comparison, details={**comparison.details, **given})

    @property
    def full_statistics(self) -> ErrorStatistics | None:
        """Only if they cover all numbers, and not just those that differ."""
        return self.error_stats if "mean_abs_error" in (self.error_stats or {}) else None


def is_of_numbers(difference: Difference) -> bool:
    return all(isinstance(side, int | float) for side in (difference.expected, difference.actual))
