"""The arithmetic: which pairs of a block are compared, how far apart they are, and which match."""

from __future__ import annotations

import decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._rules import Rule

Array = NDArray[Any]
EXACTLY = decimal.Context(1000, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])


class Errors(NamedTuple):
    """One entry for each pair."""

    distance: Array
    """0 for a matching NaN or infinity, and infinite for one that does not match."""
    baseline: Array
    larger: Array
    """The magnitude of the baseline, and the larger of the two."""
    matches: Array
    compared: Array

    def exceed(self, rule: Rule) -> Array:
        """Which of the compared pairs are further apart than another rule allows."""
        allowed = np.maximum(rule.rtol * self.larger, rule.atol)
        return np.asarray(self.compared & (self.distance > allowed))


def suspects(old: Array, new: Array, rule: Rule, scratch: Array) -> Array | None:
    """Indexes of the pairs that a cheap test cannot clear; None if it clears them all."""
    if old.dtype != np.float64 or rule.rtol == rule.atol == 0:
        unequal = old != new
        return np.flatnonzero(unequal) if unequal.any() else None
    excess, allowed = scratch[:, : len(old)]
    np.subtract(old, new, out=excess)
    worst = max(excess.max(), -excess.min())
    if worst <= rule.atol or (rule.rtol and worst < np.inf and worst <= rule.rtol * old.min()):
        return None
    np.abs(excess, out=excess)
    if not rule.rtol:
        return np.flatnonzero(~(excess <= rule.atol))
    np.multiply(np.abs(old, out=allowed), rule.rtol, out=allowed)
    # A difference, because it is NaN where an infinity would make `<=` true.
    if np.subtract(excess, allowed, out=excess).max() <= 0:
        return None
    return np.flatnonzero(~(excess <= 0))


def measure(old: Array, new: Array, rule: Rule) -> Errors:
    measures = {"i": _integers, "u": _integers, "O": _decimals}
    distance, baseline, larger, matches = measures.get(old.dtype.kind, _floats)(old, new, rule)
    compared = np.ones(len(old), bool)
    if data_filter := rule.data_filter:
        sides = [
            np.abs(side) if side.dtype.kind == "c" else side.astype(float) for side in (old, new)
        ]
        combine = np.logical_and if data_filter.either else np.logical_or
        compared = combine(*map(data_filter.keeps, sides)) | (
            np.isnan(sides[0]) != np.isnan(sides[1])
        )
    return Errors(distance, baseline, larger, matches | ~compared, compared)


def _floats(old: Array, new: Array, rule: Rule) -> tuple[Array, Array, Array, Array]:
    distance, baseline = np.abs(old - new), np.abs(old)
    larger = np.maximum(baseline, np.abs(new))
    matches = distance <= np.maximum(rule.rtol * larger, rule.atol)
    if (special := np.flatnonzero(~(np.isfinite(distance) & np.isfinite(larger)))).size:
        left, right = old[special], new[special]
        same = _same(left.real, right.real) & _same(left.imag, right.imag)
        matches[special] = same
        distance[special] = np.where(same, 0, np.inf)
        baseline[special] = larger[special] = 1
    return distance, baseline, larger, matches


def _same(left: Array, right: Array) -> Array:
    return np.asarray((left == right) | (np.isnan(left) & np.isnan(right)))


def _integers(old: Array, new: Array, rule: Rule) -> tuple[Array, Array, Array, Array]:
    # Unsigned subtraction wraps round to the true distance, for signed values too.
    exact = np.maximum(old, new).astype(np.uint64) - np.minimum(old, new).astype(np.uint64)
    baseline = np.abs(old.astype(float))
    larger = np.maximum(baseline, np.abs(new.astype(float)))
    allowed = np.maximum(rule.rtol * larger, rule.atol)
    vast = allowed >= 2.0**64
    matches = vast | (exact <= np.where(vast, 0, allowed).astype(np.uint64))
    return exact.astype(float), baseline, larger, matches


def _decimals(old: Array, new: Array, rule: Rule) -> tuple[Array, Array, Array, Array]:
    rtol, atol = decimal.Decimal(rule.rtol), decimal.Decimal(rule.atol)
    rows = []
    with decimal.localcontext(EXACTLY):
        for left, right in zip(old, new, strict=True):
            if left.is_finite() and right.is_finite():
                distance, larger = abs(left - right), max(abs(left), abs(right))
                rows.append((distance, abs(left), larger, distance <= max(rtol * larger, atol)))
            else:
                same = left == right or (left.is_nan() and right.is_nan())
                rows.append((0 if same else np.inf, 1, 1, same))
    table = np.array(rows, float)
    return table[:, 0], table[:, 1], table[:, 2], table[:, 3] == 1
