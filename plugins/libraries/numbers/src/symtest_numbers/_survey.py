"""The first pass, which measures what `scale_tol`, `sign` and `norm` must know of each field."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from ._accounts import Worst
from ._errors import EXACTLY, Array, largest_finite, magnitudes, measure, negated, pairwise
from ._rules import Norm, Rule
from .tally import Block, Tally


class _Size:
    """A norm that grows block by block. It is a Decimal, so that no sum overflows."""

    def __init__(self) -> None:
        self.value = Decimal(0)

    def add(self, sizes: Array, norm: Norm) -> None:
        if not (largest := sizes.max(initial=0)):
            return
        part = Decimal(float(largest))
        if norm == "l1":
            self.value += part * Decimal(float((sizes / largest).sum()))
        elif norm == "l2":
            squares = part * part * Decimal(float(np.square(sizes / largest).sum()))
            self.value = (self.value * self.value + squares).sqrt()
        else:
            self.value = max(self.value, part)


@dataclass
class _Fit:
    """How well the result fits, as it is or negated."""

    beyond: float = 0.0
    """The largest error that only `scale_tol` might pass."""
    is_hopeless: bool = False
    """A pair differs that `scale_tol` does not reach."""
    total: float = 0.0
    norm: _Size = field(default_factory=_Size)
    largest: tuple[float, str] = (0.0, "")


class Measures:
    """Of one field."""

    def __init__(self) -> None:
        self.scale = 0.0
        self._rule = Rule(0.0, 0.0)
        self._norm = _Size()
        self._fits = _Fit(), _Fit()

    def add(self, block: Block) -> None:
        rule = block.rule
        self.scale = max(self.scale, largest_finite(block.old))
        if rule.norm or rule.scale_tol:
            self._rule = rule
        if not (rule.norm or rule.sign_is_free):
            return
        counted = self._fit(self._fits[0], block, block.new)
        if rule.sign_is_free:
            self._fit(self._fits[1], block, negated(block.new))
        if rule.norm:
            self._norm.add(magnitudes(block.old)[counted], rule.norm)

    def _fit(self, fit: _Fit, block: Block, new: Array) -> Array:
        """Returns which pairs count towards a norm."""
        rule = block.rule
        errors = measure(block.old, new, pairwise(rule, 0.0), block.narrow)
        counted = (
            errors.compared & np.isfinite(errors.distance) & np.isfinite(magnitudes(block.old))
        )
        distance = np.where(counted, errors.distance, 0)
        fit.total += float(distance.sum())
        if rule.scale_tol:
            fit.beyond = max(fit.beyond, errors.distance.max(initial=0, where=~errors.matches))
        elif not errors.matches.all():
            fit.is_hopeless = True
        if rule.norm:
            fit.norm.add(distance, rule.norm)
            if (largest := float(distance.max())) > fit.largest[0]:
                fit.largest = largest, block.where(int(distance.argmax()))
        return np.asarray(counted)

    @property
    def is_negated(self) -> bool:
        """Whether the result passes only negated, or fails either way and is closer negated."""
        straight, flipped = self._fits
        if self._passes(straight):
            return False
        return self._passes(flipped) or flipped.total < straight.total

    def _passes(self, fit: _Fit) -> bool:
        within_scale = fit.beyond <= self._rule.scale_tol * self.scale
        return within_scale and not fit.is_hopeless and fit.norm.value <= self._allowed(self._rule)

    def _allowed(self, rule: Rule) -> Decimal:
        return max(Decimal(rule.rtol) * self._norm.value, Decimal(rule.atol))

    def of_norm(self, rule: Rule, is_negated: bool) -> Worst:
        """The norm of the difference. It passes if its excess is at most 1."""
        fit = self._fits[is_negated]
        error, allowed = fit.norm.value, self._allowed(rule)
        excess = _over(error, allowed)
        if error > allowed:
            excess = max(excess, 1 + sys.float_info.epsilon)
        return Worst(excess, float(error), _over(error, self._norm.value), fit.largest[1], True)


def _over(part: Decimal, whole: Decimal) -> float:
    return float(EXACTLY.divide(part, whole)) if part else 0.0


class Survey(Tally):
    """A tally that judges nothing, and fills `measures`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.measures: dict[str, Measures] = {}

    def _add_block(self, block: Block) -> None:
        self.numbers += len(block.old)
        if block.label not in self.measures:
            self.measures[block.label] = Measures()
        self.measures[block.label].add(block)
