"""Numbers that were written as text, where an integer may be a count and not a quantity."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from operator import ne

import numpy as np

from ._errors import Array
from ._places import Where, picked
from ._rules import Rule, Rules
from .tally import Tally


def both_whole(old: Sequence[str], new: Sequence[str]) -> Array:
    """Which pairs of numbers have no point and no exponent."""
    whole = np.fromiter((word.strip(" \t+-").isdigit() for word in old), bool, len(old))
    candidates = np.flatnonzero(whole)
    whole[candidates] = [new[index].strip(" \t+-").isdigit() for index in candidates.tolist()]
    return whole


def add_written(
    tally: Tally,
    old: Sequence[str],
    new: Sequence[str],
    rules: Rules,
    where: Where,
    *,
    kind: str,
    label: str,
    is_mixed: bool = False,
) -> None:
    """Judge each pair by the rule for its spelling.

    A field that `is_mixed` holds labels among its values, as a line of text does. Its whole numbers
    are then a field of their own, which adds nothing to the scale and is judged pair by pair.
    """
    if not old or tally.passes_over(label, where):
        return
    if tally.plots:
        where = tally.plots.placed(where, label, len(old))
    if not (tally.wants_all or rules.tell_whole_apart):
        tally.add_words(old, new, rules.real, where, kind=kind, label=label)
        return
    whole, whole_rule, whole_label = both_whole(old, new), rules.whole, label
    unequal = whole & np.fromiter(map(ne, old, new), bool, len(old))
    real = ~whole if is_mixed or tally.plots else ~unequal
    if is_mixed:
        whole_label = f"{label} (whole numbers)".lstrip()
        tally.parents[whole_label] = label
        whole_rule = whole_rule._replace(scale_tol=0.0, ulps=0, norm=None, sign_is_free=False)
    # Equal labels matter only to the counts of a report, and to a data filter's.
    if not (tally.plots or (is_mixed and (tally.reports or whole_rule.data_filter))):
        whole = unequal

    def add(chosen: Array, rule: Rule, name: str) -> None:
        if chosen.all():
            tally.add_words(old, new, rule, where, kind=kind, label=name)
        elif chosen.any():
            left, right = (list(compress(side, chosen.tolist())) for side in (old, new))
            within = picked(where, np.flatnonzero(chosen))
            tally.add_words(left, right, rule, within, kind=kind, label=name)

    add(real, rules.real, label)
    known = tally.mismatched
    add(whole, whole_rule, whole_label)
    if (
        tally.mismatched > known
        and whole_rule.reach == "limits"
        and whole_rule.rtol < rules.real.rtol
    ):
        tally.notes.append("the default tolerance does not apply to whole numbers")
