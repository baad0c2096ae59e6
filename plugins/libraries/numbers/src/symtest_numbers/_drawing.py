"""The curves and the map of one field."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from symtest_explain import Plot

from ._curves import Points, Sketch
from ._errors import Array, allowance, measure, ratio
from ._maps import Heat, axis_name, extent
from ._places import Along, Grid
from ._rules import Rule

_MOST_COMPONENTS = 9
"""An axis that is no longer, beside a much longer one, holds the components of a vector."""


class Subject(NamedTuple):
    """What the thorough pass has found out about a field."""

    caption: str
    worst: tuple[int, ...] = ()
    """The index of its worst pair, in an array of several axes."""


class Pairs(NamedTuple):
    old: Array
    new: Array
    rule: Rule
    """For each pair on its own."""
    narrow: np.dtype[Any]

    def only(self, chosen: Array) -> Pairs:
        if len(chosen) == len(self.old):
            return self
        return self._replace(old=self.old[chosen], new=self.new[chosen])

    def judged(self) -> tuple[Array, Array, Array]:
        """The error of each, what is allowed, and whether it differs."""
        errors = measure(self.old, self.new, self.rule, self.narrow)
        allowed = allowance(errors.larger, self.rule, self.narrow).astype(float, copy=False)
        allowed[~errors.compared | bool(self.rule.norm)] = np.nan
        return errors.distance.astype(float, copy=False), allowed, ~errors.matches


class Drawing:
    """Of one field."""

    def __init__(self, name: str, subject: Subject) -> None:
        self._name = name
        self._subject = subject
        self._heat: Heat | None = None
        self._sketches: dict[str, Sketch] = {}
        self.leader: Sketch | None = None

    def add(self, pairs: Pairs, where: Grid | Along) -> None:
        if isinstance(where, Grid):
            self._add_box(pairs, where)
        elif where.columns is None:
            self._trace(self._name, where.axis, where.at[: len(pairs.old)], pairs)
            self.leader = self._sketches.get(self._name) if where.leads else None
        else:
            columns = where.columns[: len(pairs.old)]
            for column in np.unique(columns).tolist():
                chosen, name = np.flatnonzero(columns == column), f"number {column + 1} of a line"
                self._trace(name, where.axis, where.at[chosen], pairs.only(chosen))
                if column == 0:
                    self.leader = self._sketches[name]

    def _add_box(self, pairs: Pairs, grid: Grid) -> None:
        if sum(len(axis) > 1 for axis in extent(grid)) > 1:
            self._heat = self._heat or Heat(grid)
            unequal = np.flatnonzero(pairs.old != pairs.new)
            errors, allowed, differs = pairs.only(unequal).judged()
            shown = errors > 0 if pairs.rule.norm else differs
            excesses = ratio(errors[shown], allowed[shown])
            self._heat.add(grid.indexes(unequal[shown]), errors[shown], excesses)
        for through, axis in self._lines(extent(grid)):
            chosen, at = grid.line(through, axis, len(pairs.old))
            index = ", ".join(":" if n == axis else str(each) for n, each in enumerate(through))
            name = f"{self._name}[{index}]" if len(through) > 1 else self._name
            self._trace(name, axis_name(grid, axis), at, pairs.only(chosen))

    def _lines(self, whole: tuple[range, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
        """Those to draw as curves, each as an index that it goes through, and its axis."""
        corner = tuple(axis[0] for axis in whole)
        axes = sorted(
            (n for n in range(len(whole)) if len(whole[n]) > 1), key=lambda n: len(whole[n])
        )
        lengths = [len(whole[axis]) for axis in axes]
        if len(axes) == 1:
            yield corner, axes[0]
        elif len(axes) == 2 and lengths[0] <= min(_MOST_COMPONENTS, lengths[1] / 4):
            for component in whole[axes[0]]:
                yield (*corner[: axes[0]], component, *corner[axes[0] + 1 :]), axes[1]
        elif self._heat and self._subject.worst:
            yield self._subject.worst, self._heat.shown[1]

    def _trace(self, name: str, axis: str, at: Array, pairs: Pairs) -> None:
        if not len(at):
            return
        old, new, judged = pairs.old, pairs.new, pairs.judged()
        parts = {name: (old, new)}
        if old.dtype.kind == "c":
            parts = {
                f"{name}, real part": (old.real, new.real),
                f"{name}, imaginary part": (old.imag, new.imag),
            }
        for part, (left, right) in parts.items():
            points = Points(at, left.astype(float), right.astype(float), *judged)
            self._sketches.setdefault(part, Sketch(part, axis)).add(points)

    def plot(self, leader: Sketch | None) -> Plot:
        drawn = [(each, each.points()) for each in self._sketches.values() if each.count > 1]
        differing = [each for each in drawn if each[1].differs.any()]
        # Under a norm, no single pair is at fault.
        chosen = differing or [each for each in drawn if each[1].error.any()]
        chosen.sort(key=lambda each: each[1].severity, reverse=True)
        return {
            "name": self._name,
            "caption": self._subject.caption,
            "map": self._heat.map() if self._heat else None,
            "curves": [sketch.curve(self.leader or leader) for sketch, _ in chosen],
        }
