"""The last pass over a failed comparison, which draws the fields that differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from symtest import Session
from symtest_explain import Evidence, Plot

from ._accounts import Account
from ._drawing import Drawing, Pairs, Subject
from ._places import Along, Grid, Where
from ._summary import field_line

MOST_PLOTS = 50
_MOST_COLUMNS = 16
_ALL_PLOTS_UNTIL = 200_000
_WORST_PLOT_UNTIL = 1_000_000
"""Points and cells that a run has drawn. Results stay in memory, and go into its archive."""


class _Drawn:
    size = 0

    @property
    def room(self) -> int:
        """How many plots the next comparison gets."""
        if self.size < _ALL_PLOTS_UNTIL:
            return MOST_PLOTS
        return 1 if self.size < _WORST_PLOT_UNTIL else 0


def subjects(
    accounts: Mapping[str, Account],
    failed: Sequence[Account],
    otherwise: Mapping[str, int],
    parents: Mapping[str, str],
    names_places: bool,
) -> dict[str, Subject]:
    """The fields of several numbers that differ, worst first."""
    found: dict[str, Subject] = {}
    sizes: Counter[str] = Counter()
    for name, account in accounts.items():
        sizes[parents.get(name, name)] += account.numbers
    for account in failed:
        assert account.worst
        caption = field_line(account, True, names_places)
        if account.is_negated:
            caption += "; the result is drawn negated"
        subject = Subject(caption, account.worst.indexes)
        found.setdefault(parents.get(account.name, account.name), subject)
    for name, count in otherwise.items():
        found.setdefault(name, Subject(f"{name}: {count:,} with no number on one side"))
    return {name: subject for name, subject in found.items() if sizes[name] > 1}


class Plots:
    def __init__(self, wanted: Mapping[str, Subject], session: Session) -> None:
        self._drawn = session.shared(_Drawn, _Drawn)
        self._room = self._drawn.room
        worst = islice(wanted.items(), self._room)
        self._drawings = {name: Drawing(name, subject) for name, subject in worst}
        self._first_column: Drawing | None = None
        self._counted: Counter[str] = Counter()
        self._is_table: dict[str, bool] = {}

    def wants(self, field: str, where: Where | None = None) -> bool:
        return field in self._drawings or _leads(where)

    def placed(self, where: Where, field: str, count: int) -> Grid | Along:
        """Pairs that have no place on an axis follow the earlier ones of their field."""
        if isinstance(where, Grid | Along):
            return where
        first = self._counted[field]
        self._counted[field] += count
        return Along(where, "index", np.arange(first, first + count))

    def in_lines(self, where: Where, field: str, first: int, lines: Sequence[int]) -> Where:
        """A text of short lines is drawn as a table. Each pair's line counts from `first`."""
        at = first + np.array(lines)
        columns = np.arange(len(at)) - np.searchsorted(at, at)
        if not self._is_table.setdefault(field, columns.max() < _MOST_COLUMNS):
            return where
        return Along(where, "line", at, np.minimum(columns, _MOST_COLUMNS))

    def add(self, field: str, pairs: Pairs, where: Where) -> None:
        drawing = self._drawings.get(field)
        if _leads(where):
            drawing = self._first_column or drawing or Drawing(field, Subject(""))
            self._first_column = drawing
        if drawing:
            drawing.add(pairs, self.placed(where, field, len(pairs.old)))

    def after(self, earlier: Plots | None) -> Plots:
        if earlier:
            self._drawings |= earlier._drawings
        return self

    def onto(self, evidence: Evidence, worst_first: Sequence[str]) -> Evidence:
        leader = self._first_column.leader if self._first_column else None
        drawings = filter(None, map(self._drawings.get, worst_first[: self._room]))
        with np.errstate(all="ignore"):
            plots = [drawing.plot(leader) for drawing in drawings]
        self._drawn.size += sum(map(_size, plots))
        return evidence._replace(
            plots=[plot for plot in plots if plot["map"] or plot["curves"]],
            unplotted=len(worst_first[self._room :]) or None,
        )


def _size(plot: Plot) -> int:
    cells = sum(map(len, plot["map"]["cells"])) if plot["map"] else 0
    # A point holds six numbers.
    return cells // 6 + sum(len(curve["at"]) for curve in plot["curves"])


def _leads(where: Where | None) -> bool:
    return isinstance(where, Along) and where.leads
