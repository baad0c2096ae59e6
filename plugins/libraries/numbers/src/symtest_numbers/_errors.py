"""The arithmetic: which pairs of a block are compared, how far apart they are, and which match."""

from __future__ import annotations

import decimal
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._rules import Rule

Array = NDArray[Any]
EXACTLY = decimal.Context(1000, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])

# Once glibc has seen a block this large freed, it keeps freed memory for the next temporary.
# Otherwise each is mapped afresh, and the page faults take a third of a comparison's time.
np.empty(16 << 20, np.uint8)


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


def widened(old: np.dtype[Any], new: np.dtype[Any]) -> np.dtype[Any]:
    """The type in which numbers of these two are judged."""
    both = np.promote_types(old, new)
    return np.promote_types(both, np.float64) if both.kind in "fc" else both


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


def measure(old: Array, new: Array, rule: Rule, narrow: DTypeLike = np.float64) -> Errors:
    """`ulps` counts in the type `narrow`."""
    measures = {"i": _integers, "u": _integers, "O": _decimals}
    distance, baseline, larger, matches = measures.get(old.dtype.kind, _floats)(old, new, rule)
    if rule.ulps:
        matches |= _within_ulps(old, new, rule.ulps, narrow)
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


def pairwise(rule: Rule, scale: float) -> Rule:
    """The rule for each pair of a field of this scale. Under a norm, any finite pair passes."""
    if rule.norm:
        return rule._replace(atol=sys.float_info.max, given=frozenset())
    if rule.scale_tol:
        return rule._replace(atol=max(rule.atol, rule.scale_tol * scale), given=frozenset())
    return rule


def allowance(larger: Array, rule: Rule, narrow: DTypeLike = np.float64) -> Array:
    """How far apart pairs of these magnitudes may be."""
    allowed: Array = np.maximum(rule.rtol * larger, rule.atol)
    if rule.ulps and np.dtype(narrow).kind in "fc":
        step = np.spacing(larger.astype(np.finfo(narrow).dtype)).astype(float)
        allowed = np.fmax(allowed, rule.ulps * step)
    return allowed


def ratio(distance: Array, scale: Array) -> Array:
    """0 where the distance is, and infinite where it cannot be told."""
    shares: Array = distance / scale
    if (unknown := np.isnan(shares)).any():
        shares[unknown] = np.where(distance[unknown] == 0, 0, np.inf)
    return shares


def magnitudes(values: Array) -> Array:
    return np.asarray(np.abs(values if values.dtype.kind in "fc" else values.astype(float)))


def largest_finite(values: Array) -> float:
    sizes = magnitudes(values)
    if not np.isfinite(largest := sizes.max(initial=0)):
        largest = sizes.max(initial=0, where=np.isfinite(sizes))
    return min(float(largest), sys.float_info.max)


def negated(values: Array) -> Array:
    if values.dtype.kind == "O":
        return np.array([value.copy_negate() for value in values], "O")  # `-` would round.
    if values.dtype.kind == "u":
        return values
    return -values.astype(np.int64) if values.dtype.kind == "i" else -values


def _within_ulps(old: Array, new: Array, ulps: int, narrow: DTypeLike) -> Array:
    if old.dtype.kind in "iu":
        return _integers(old, new, Rule(0, ulps))[3]
    if old.dtype.kind == "c":
        part = np.finfo(narrow).dtype
        real = _within_ulps(old.real, new.real, ulps, part)
        return np.asarray(real & _within_ulps(old.imag, new.imag, ulps, part))
    left, right = old.astype(narrow), new.astype(narrow)
    if left.itemsize > 8:  # No integer is as wide as a long double.
        close = np.abs(left - right) <= ulps * np.spacing(np.minimum(np.abs(left), np.abs(right)))
    else:
        first, second = _ordinal(left), _ordinal(right)
        apart = np.maximum(first, second).view(np.uint64) - np.minimum(first, second).view(
            np.uint64
        )
        close = apart <= np.uint64(ulps)
    return np.asarray(close & np.isfinite(left) & np.isfinite(right))


def _ordinal(values: Array) -> Array:
    """Each float's place among those of its type, counted from 0."""
    steps = np.abs(values).view(f"i{values.itemsize}").astype(np.int64)
    return np.where(values < 0, -steps, steps)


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
