"""What a comparison has seen of each field."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ._errors import Array
from ._places import Where
from ._rules import Rule

A_TENTH = 0.09
"""Against the larger of the two values, an error of 10% is 0.0909."""


class Worst(NamedTuple):
    """A field's worst mismatch."""

    excess: float
    """The error over the tolerance; infinite if there is no tolerance."""
    error: float
    relative: float
    position: str
    is_of_norm: bool = False
    """The errors are those of the field's norm, and the position that of its largest."""
    indexes: tuple[int, ...] = ()
    """Within its array, if that has several axes."""


@dataclass(slots=True)
class Account:
    name: str
    rule: Rule
    numbers: int = 0
    mismatched: int = 0
    scale: float = 0.0
    """The largest finite magnitude in the baseline."""
    needed_atol: float = 0.0
    needed_rtol: float = 0.0
    """Each would pass every pair, also those that match now."""
    has_unequal_whole: bool = False
    """Then no `scale_tol` would pass it."""
    has_unequal_exact: bool = False
    """Then only an entry in `tolerances` would."""
    is_negated: bool = False
    is_norm_judged: bool = False
    worst: Worst | None = None
    box: tuple[tuple[int, int], ...] = ()
    """For each axis, the first and the last index of a mismatch."""

    @property
    def severity(self) -> tuple[float, float]:
        assert self.worst
        share = self.worst.error / self.scale if self.scale else self.worst.relative
        return self.worst.excess, share

    def needs(self, rtol: float, atol: float) -> None:
        self.needed_rtol = max(self.needed_rtol, rtol)
        self.needed_atol = max(self.needed_atol, atol)

    def note(self, worst: Worst | None) -> None:
        if worst and (not self.worst or worst[:2] > self.worst[:2]):
            self.worst = worst

    def enclose(self, box: tuple[tuple[int, int], ...]) -> None:
        known = self.box or box
        self.box = tuple(
            (min(one[0], other[0]), max(one[1], other[1]))
            for one, other in zip(known, box or known, strict=True)
        )

    def merge(self, other: Account) -> None:
        self.numbers += other.numbers
        self.mismatched += other.mismatched
        self.scale = max(self.scale, other.scale)
        self.needs(other.needed_rtol, other.needed_atol)
        self.is_negated |= other.is_negated
        self.has_unequal_whole |= other.has_unequal_whole
        self.has_unequal_exact |= other.has_unequal_exact
        self.note(other.worst)
        self.enclose(other.box)


class Gross(NamedTuple):
    """The pairs that are about 10% off or more. Only `atol` or `scale_tol` would pass those."""

    pairs: int = 0
    largest: tuple[float, str] = (0.0, "")
    """The magnitude of the largest, and its position."""
    smallest: float = math.inf
    relative: tuple[float, float] = (math.inf, 0.0)
    """The least and the greatest relative error."""

    def plus(self, other: Gross) -> Gross:
        return Gross(
            self.pairs + other.pairs,
            max(self.largest, other.largest),
            min(self.smallest, other.smallest),
            (min(self.relative[0], other.relative[0]), max(self.relative[1], other.relative[1])),
        )

    @property
    def is_one_factor(self) -> bool:
        """Values of several sizes that are all off by one factor are a quantity, and no noise."""
        least, greatest = self.relative
        is_alike = greatest - least < 0.01 and greatest < 0.99
        return is_alike and self.pairs >= 3 and self.largest[0] > 1.01 * self.smallest


class Frontier:
    """The pairs of `rtol` and `atol` that would just pass all errors, in little memory.

    Errors are binned by the power of two of their relative size. `rtol` can take the bins below
    any one, and `atol` the rest.
    """

    _BINS = 64

    def __init__(self) -> None:
        self._relative = np.zeros(self._BINS)
        self._absolute = np.zeros(self._BINS)
        self.gross = Gross()

    def add(self, relative: Array, absolute: Array) -> None:
        bins = np.clip(np.frexp(np.minimum(relative, 2))[1] + self._BINS - 3, 0, self._BINS - 1)
        np.maximum.at(self._relative, bins, relative.astype(float, copy=False))
        np.maximum.at(self._absolute, bins, absolute.astype(float, copy=False))

    def add_gross(self, relative: Array, sizes: Array, where: Where) -> None:
        if (gross := np.flatnonzero(relative >= A_TENTH)).size:
            at, errors = int(gross[sizes[gross].argmax()]), relative[gross]
            spread = float(errors.min()), float(errors.max())
            found = Gross(
                len(gross), (float(sizes[at]), where(at)), float(sizes[gross].min()), spread
            )
            self.gross = self.gross.plus(found)

    def merge(self, other: Frontier) -> None:
        self.gross = self.gross.plus(other.gross)
        self._relative = np.maximum(self._relative, other._relative)
        self._absolute = np.maximum(self._absolute, other._absolute)

    def pairs(self) -> set[tuple[float, float]]:
        return {
            (float(self._relative[:cut].max(initial=0)), float(self._absolute[cut:].max(initial=0)))
            for cut in range(self._BINS + 1)
        }
