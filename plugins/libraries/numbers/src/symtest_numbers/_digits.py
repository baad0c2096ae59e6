"""Numbers that were written with more digits, or a wider exponent, than a double holds."""

from __future__ import annotations

import decimal
from decimal import Decimal

import numpy as np

from ._errors import EXACTLY, Array
from ._rules import Rule
from ._spelling import as_python, is_whole

_MAX_EXPONENT = 10**17


def is_too_fine(old: Array, new: Array, rule: Rule) -> Array:
    """The pairs of doubles that only the digits lost in reading them can tell apart."""
    if rule.rtol > 1e-15 and rule.atol > 1e-300:
        return np.zeros(len(old), bool)
    with np.errstate(all="ignore"):
        larger = np.maximum(np.abs(old), np.abs(new))
        allowed = np.maximum(rule.rtol * larger, rule.atol)
        return np.asarray((allowed < 4 * np.spacing(larger)) & (np.abs(old - new) <= 2 * allowed))


def exact_values(old: str, new: str) -> tuple[Decimal, Decimal] | None:
    """Two printings of one double get one value. None for two that no arithmetic can compare."""
    left, right = _decimal(old), _decimal(new)
    if left is None or right is None:
        return (Decimal("Infinity"),) * 2 if old == new else None
    if left == right or (double := float(left)) != float(right) or is_whole(old) or is_whole(new):
        return left, right
    return (left, left) if _prints(double, left) and _prints(double, right) else (left, right)


def _decimal(word: str) -> Decimal | None:
    # The context turns a spelling that it does not know into NaN.
    value = Decimal(word, EXACTLY)
    if value.is_nan() and "n" not in word.lower():
        value = Decimal(as_python(word), EXACTLY)
        if value.is_nan():
            return None
    return value if abs(value.adjusted()) < _MAX_EXPONENT else None


def _prints(double: float, value: Decimal) -> bool:
    """Whether the value is this double at its shortest, or rounded to so many digits."""
    if not np.isfinite(double):
        return False
    if value == Decimal(repr(double)):
        return True
    with decimal.localcontext(EXACTLY):
        last_place = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent))
        return 2 * abs(value - Decimal(double)) <= last_place
