"""Named pairs of number arrays, each with its own tolerance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symtest import Comparison, Context, SymtestError
from symtest_explain import Evidence
from symtest_numbers import USUAL, NumberOptions, Rule, Tolerance

if TYPE_CHECKING:
    from symtest_numbers.tally import Tally


@dataclass(frozen=True, kw_only=True)
class ChannelOptions(NumberOptions):
    channels: Mapping[str, Tolerance] = field(default_factory=dict)
    default_channel: Tolerance = field(default_factory=Tolerance)

    def judge(self, extracted: Mapping[str, Any], context: Context) -> Comparison:
        """Each channel is a mapping with `expected`, `actual` and optionally `extra_stats`."""
        from symtest_numbers.tally import Tally

        if not extracted:
            raise SymtestError("there are no channels, so nothing to compare")
        whole, rows = Tally(analyse=self.error_analysis), []
        default = self.default_channel.over(self.over(USUAL))
        for name in {**extracted, **self.channels}:
            rule = self.channels.get(name, Tolerance()).over(default)
            channel, tally = extracted.get(name), Tally(analyse=True)
            if problem := _add(name, channel, rule, tally):
                tally.differ(name, "numbers to compare", problem, "channel_error")
            whole.merge(tally)
            rows.append(
                {
                    "name": name,
                    "passed": not tally.total,
                    "rtol": rule.rtol,
                    "atol": rule.atol,
                    "stats": tally.statistics(),
                    "extra_stats": channel.get("extra_stats")
                    if isinstance(channel, Mapping)
                    else None,
                    "differences": [
                        {"position": position, "expected": old, "actual": new, "diff_type": kind}
                        for position, old, new, kind in tally.listed
                    ],
                }
            )
        found = whole.comparison(context)
        return Evidence(channels=rows).onto(found)


def _holds_a_boolean(values: Any) -> bool:
    """Among numbers, numpy takes `true` for 1."""
    if not isinstance(values, list):
        return isinstance(values, bool)
    kinds = set(map(type, values))
    return bool in kinds or (list in kinds and any(map(_holds_a_boolean, values)))


def _add(name: str, channel: Any, rule: Rule, tally: Tally) -> str | None:
    """Returns why the channel cannot be judged, if it cannot."""
    import numpy as np

    if not isinstance(channel, Mapping):
        return "no such channel was extracted"
    try:
        old, new = (np.asarray(channel.get(side)) for side in ("expected", "actual"))
    except ValueError:
        return "rows of unequal length"
    if old.shape != new.shape:
        return f"shape {new.shape} against {old.shape}"
    if not old.size:
        return "no values"
    if not {old.dtype.kind, new.dtype.kind} <= set("iufc") or any(
        _holds_a_boolean(channel[side]) for side in ("expected", "actual")
    ):
        return "a null, or another value that is not a number"

    def where(index: int) -> str:
        return name + "".join(f"[{axis}]" for axis in np.unravel_index(index, old.shape))

    common = np.promote_types(old.dtype, new.dtype)
    tally.add(
        old.astype(common).ravel(),
        new.astype(common).ravel(),
        rule,
        where,
        kind="channel_mismatch",
        label=name,
    )
    return None
