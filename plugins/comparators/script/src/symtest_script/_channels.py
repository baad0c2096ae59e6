"""Named pairs of number arrays, each with its own tolerance."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from symtest import Comparison, Context, SymtestError
from symtest_explain import Evidence
from symtest_numbers import USUAL, FieldOptions, FieldTolerance, Pass, Policy, Rule, in_passes

if TYPE_CHECKING:
    from symtest_numbers.tally import Tally


@dataclass(frozen=True, kw_only=True)
class ChannelOptions(FieldOptions):
    channels: Mapping[str, FieldTolerance] = field(default_factory=dict)
    default_channel: FieldTolerance = field(default_factory=FieldTolerance)
    interpolate: str | None = None

    def judge(self, extracted: Mapping[str, Any], context: Context) -> Comparison:
        """Each channel is a mapping with `expected`, `actual` and optionally `extra_stats`."""
        if not extracted:
            raise SymtestError("there are no channels, so nothing to compare")
        whole, rows = Pass("thorough", analyse=self.error_analysis).tally, []
        whole.positions_name_fields = True
        if self.interpolate is not None:
            from ._interpolation import interpolated

            extracted = interpolated(extracted, self.interpolate.strip(), whole)
        policy = Policy(self.default_channel, self.tolerances, default=self.over(USUAL))
        policy.learn(extracted)
        for name in {**extracted, **self.channels}:
            rule = policy.rules([name]).real
            if name in self.channels:
                rule = self.channels[name].over(rule)._replace(reach="named")
            channel = extracted.get(name)
            survey = bool(rule.scale_tol or rule.norm or rule.sign_is_free)
            read = partial(_tally, name, channel, rule)
            tally = in_passes(read, context, analyse=True, survey=survey)
            whole.merge(tally)
            rows.append(
                {
                    "name": name,
                    "passed": not tally.total,
                    "rtol": rule.rtol,
                    "atol": rule.atol,
                    "stats": _statistics(tally),
                    "extra_stats": channel.get("extra_stats")
                    if isinstance(channel, Mapping)
                    else None,
                    "differences": [
                        {"position": position, "expected": old, "actual": new, "diff_type": kind}
                        for position, old, new, kind in tally.listed
                    ],
                }
            )
        policy.report_unused(context, strict=not whole.total, names=extracted)
        found = whole.comparison(context)
        return Evidence(channels=rows).onto(found)


def _statistics(tally: Tally) -> dict[str, Any]:
    """The two counts are there under symtest-cli's names too."""
    found = tally.statistics()
    return {**found, "total": found["total_numeric_cells"], "mismatched": found["mismatched_cells"]}


def _tally(name: str, channel: Any, rule: Rule, current: Pass) -> Tally:
    if problem := _add(name, channel, rule, current.tally):
        current.tally.differ(name, "numbers to compare", problem, "channel_error")
    return current.tally


def _holds_a_boolean(values: Any) -> bool:
    """Among numbers, numpy takes `true` for 1."""
    if not isinstance(values, list):
        return isinstance(values, bool)
    kinds = set(map(type, values))
    return bool in kinds or (list in kinds and any(map(_holds_a_boolean, values)))


def _add(name: str, channel: Any, rule: Rule, tally: Tally) -> str | None:
    """Returns why the channel cannot be judged, if it cannot."""
    import numpy as np

    from symtest_numbers.tally import Grid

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

    def place(index: tuple[int, ...]) -> str:
        return name + "".join(f"[{each}]" for each in index)

    common = np.promote_types(old.dtype, new.dtype)
    tally.add(
        old.astype(common).ravel(),
        new.astype(common).ravel(),
        rule,
        Grid(place, old.shape, (0,) * old.ndim),
        kind="channel_mismatch",
        label=name,
    )
    return None
