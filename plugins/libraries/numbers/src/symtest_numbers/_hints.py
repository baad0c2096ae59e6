"""The tightest setting that would pass, and never one that would pass a field that is 10% off.

Such a field passes if its largest value does. So a setting is as loose as the largest of `rtol`,
`scale_tol`, and `atol` over the scale of the smallest field.
"""

from __future__ import annotations

import decimal
import math
from collections.abc import Sequence
from typing import NamedTuple

from ._accounts import A_TENTH, Account, Frontier, Gross

_NEARLY_AS_TIGHT = 10
"""`rtol` keeps small values in check too, so it is preferred unless it is this much looser."""
_FIELDS_HINTED = 5
_ROUNDING = 1e-12
"""Beside the largest field, one that is this much smaller may hold only errors of rounding."""
_UNSAFE = "no tolerance is suggested: one that passed this would also pass a field that is 10% off"


class _Setting(NamedTuple):
    rtol: float = 0.0
    atol: float = 0.0
    scale_tol: float = 0.0

    def looseness(self, smallest: float) -> float:
        return max(self.rtol, self.scale_tol, self.atol / smallest)


def hints(accounts: Sequence[Account], frontier: Frontier | None, subject: str) -> list[str]:
    """There is a frontier only if every number of every field was seen."""
    failed = [each for each in accounts if each.worst]
    if not all(math.isfinite(each.needed_atol) for each in failed):
        return ["no tolerance would pass: a NaN or an infinity is on one side only"]
    if any(each.has_unequal_exact for each in failed):
        return ["whole numbers are exact, unless `tolerances` names their field"]
    if frontier is None:
        needed = _round_up(max(each.needed_rtol for each in failed))
        rtol = max(needed, *(each.rule.rtol for each in accounts))
        return [f"{subject} would pass with rtol {rtol:g}" if rtol < A_TENTH else _UNSAFE]
    if frontier.gross.is_one_factor:
        count, position = frontier.gross.pairs, frontier.gross.largest[1]
        return [
            f"no tolerance is suggested: {count:,} values are off by one factor, as at {position}"
        ]
    reached = [each for each in accounts if each.rule.reach != "none"]
    if not any(each.rule.reach == "named" for each in reached):
        setting = _tightest(reached, frontier.pairs())
        if not setting:
            return [_UNSAFE, *_noise(failed, accounts)]
        return [*_caution(frontier.gross, setting), f"{subject} would pass with {setting}"]
    # The comparison's tolerance does not decide for a named field, so each gets an entry.
    lines, settings = [], []
    for each in sorted(failed, key=lambda each: each.severity, reverse=True)[:_FIELDS_HINTED]:
        setting = _tightest([each], {(each.needed_rtol, 0.0), (0.0, each.needed_atol)})
        hint = f"{each.name} would pass with {setting}, in its entry of `tolerances`"
        lines += [hint] if setting else [f"{each.name}: {_UNSAFE}", *_noise([each], accounts)]
        settings.append(setting)
    return [*_caution(frontier.gross, *settings), *lines] if any(settings) else lines


def _noise(failed: Sequence[Account], accounts: Sequence[Account]) -> list[str]:
    """A field that should be zero rules out every hint, so the user is told which it may be."""
    limit = _ROUNDING * max(each.scale for each in accounts)
    sizes = ((each.name, each.scale + each.needed_atol) for each in failed)
    return [
        f"{name} stays within {_round_up(size):g} of zero;"
        " if it should be zero, give it an atol of its own in `tolerances`"
        for name, size in sizes
        if size < limit
    ][:_FIELDS_HINTED]


def _caution(gross: Gross, *settings: str) -> list[str]:
    """A field may mix quantities, and a small one that is wrong looks just like noise."""
    if not gross.pairs:
        is_by_scale = any("scale_tol" in setting for setting in settings)
        return ["if no field mixes quantities of different sizes,"] if is_by_scale else []
    count = "1 value is" if gross.pairs == 1 else f"{gross.pairs:,} values are"
    size, position = gross.largest
    return [f"{count} 10% off or more, up to {size:.3g} in size at {position}; if that is noise,"]


def _tightest(accounts: Sequence[Account], pairs: set[tuple[float, float]]) -> str:
    checked = [each for each in accounts if not _is_waived(each)]
    smallest = min((each.scale for each in checked if each.scale), default=math.inf)
    settings = [_Setting(_round_up(rtol), _round_up(atol)) for rtol, atol in pairs]
    settings += _by_scale(accounts)
    safe = [each for each in settings if each.looseness(smallest) < A_TENTH]
    if not safe:
        return ""
    limit = _NEARLY_AS_TIGHT * min(each.looseness(smallest) for each in safe)
    tight = [each for each in safe if each.looseness(smallest) <= limit]
    tight = [each for each in tight if not each.scale_tol] or tight
    least_atol = min(each.atol for each in tight)
    best = min(each for each in tight if each.atol <= 2 * least_atol)
    words = [
        f"{name} {getattr(best, name):g}"
        for name in ("scale_tol", "rtol", "atol")
        if getattr(best, name)
    ]
    if not best.atol and any(each.rule.atol >= A_TENTH * smallest for each in checked):
        words.append("atol 0")
    return " with ".join(words)


def _is_waived(account: Account) -> bool:
    """The user's own `atol` says that this field is too small to matter."""
    rule = account.rule
    return not account.worst and "atol" in rule.given and rule.atol >= A_TENTH * account.scale


def _by_scale(accounts: Sequence[Account]) -> list[_Setting]:
    if any(each.has_unequal_whole or each.rule.norm for each in accounts):
        return []
    scale_tol = atol = 0.0
    for each in accounts:
        if each.scale and not _is_waived(each):
            scale_tol = max(scale_tol, each.needed_atol / each.scale)
        else:
            atol = max(atol, each.needed_atol)
    return [_Setting(0.0, _round_up(atol), _round_up(scale_tol))]


def _round_up(value: float) -> float:
    """To two digits, and never below a value that rounding might have made too small."""
    padded = decimal.Decimal(value) if value.is_integer() else decimal.Decimal(value * (1 + 1e-12))
    return float(decimal.Context(2, rounding=decimal.ROUND_CEILING).create_decimal(padded))
