"""The last pass over a failed comparison, which draws the fields that differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from symtest_explain import Evidence

from ._accounts import Account
from ._drawing import Drawing, Pairs, Subject
from ._places import Along, Grid, Where
from ._summary import field_line

MOST_PLOTS = 50


def subjects(
    accounts: Mapping[str, Account],
    otherwise: Mapping[str, int],
    parents: Mapping[str, str],
    names_places: bool,
) -> dict[str, Subject]:
    """The fields of several numbers that differ, worst first."""
    found: dict[str, Subject] = {}
    sizes: Counter[str] = Counter()
    for name, account in accounts.items():
        sizes[parents.get(name, name)] += account.numbers
    failed = (account for account in accounts.values() if account.worst)
    for account in sorted(failed, key=lambda each: each.severity, reverse=True):
        assert account.worst
        subject = Subject(field_line(account, True, names_places), account.worst.indexes)
        found.setdefault(parents.get(account.name, account.name), subject)
    for name, count in otherwise.items():
        found.setdefault(name, Subject(f"{name}: {count:,} with no number on one side"))
    return {name: subject for name, subject in found.items() if sizes[name] > 1}


class Plots:
    def __init__(self, wanted: Mapping[str, Subject]) -> None:
        worst = islice(wanted.items(), MOST_PLOTS)
        self._drawings = {name: Drawing(name, subject) for name, subject in worst}
        self._first_column: Drawing | None = None
        self._counted: Counter[str] = Counter()

    def wants(self, field: str, where: Where | None = None) -> bool:
        return field in self._drawings or _leads(where)

    def placed(self, where: Where, field: str, count: int) -> Grid | Along:
        """Pairs that have no place on an axis follow the earlier ones of their field."""
        if isinstance(where, Grid | Along):
            return where
        first = self._counted[field] + 1
        self._counted[field] += count
        return Along(where, "value", np.arange(first, first + count))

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
        drawings = filter(None, map(self._drawings.get, worst_first[:MOST_PLOTS]))
        with np.errstate(all="ignore"):
            plots = [drawing.plot(leader) for drawing in drawings]
        return evidence._replace(
            plots=[plot for plot in plots if plot["map"] or plot["curves"]],
            unplotted=len(worst_first[MOST_PLOTS:]) or None,
        )


def _leads(where: Where | None) -> bool:
    return isinstance(where, Along) and where.leads
