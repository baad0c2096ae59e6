"""`Evidence.series`, which the first release gave to reporters."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from symtest_explain import Series

from ._errors import Array, measure
from ._rules import Rule

_PLOTTED = 400


def series(
    old: Array, new: Array, worst: int, rule: Rule, where: Callable[[int], str], label: str
) -> Series:
    """A sample of a block, with its worst pair, for a plot."""
    picks = np.union1d(np.linspace(0, len(old) - 1, min(len(old), _PLOTTED)).astype(int), [worst])
    left, right = (
        np.abs(side[picks]) if side.dtype.kind == "c" else side[picks].astype(float)
        for side in (old, new)
    )
    return {
        "label": label,
        "first": where(0),
        "last": where(len(old) - 1),
        "index": picks.tolist(),
        "expected": left.tolist(),
        "actual": right.tolist(),
        "error": measure(old[picks], new[picks], rule).distance.astype(float).tolist(),
        "allowed": np.maximum(rule.rtol * np.fmax(np.abs(left), np.abs(right)), rule.atol).tolist(),
    }
