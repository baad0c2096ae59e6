"""The frames of the plots, with their data. `static/plots.js` draws in them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from symtest import Result
from symtest_explain import Curve, Evidence, Map, Plot, Series, strict

from ._tags import more, tag

MOST_BYTES = 16 * 2**20
"""Of all plots in a page, which would otherwise be slow to open."""
_UNFOLDED = 3


class Gallery:
    """Gives each comparison an equal share of the page, and its worst plot while there is room."""

    def __init__(self, results: Sequence[Result]) -> None:
        outcomes = (each for result in results for step in result.steps for each in step.outcomes)
        count = sum(
            bool(Evidence.of(each.comparison).plots) for each in outcomes if each.comparison
        )
        self._share = MOST_BYTES // max(count, 1)
        self.size = 0

    def plots(self, evidence: Evidence) -> Iterator[Markup]:
        plots = _sample(evidence.series) if evidence.plots is None else evidence.plots
        start, shown = self.size, 0
        for plot in plots:
            frame = _frame(plot, is_open=shown < _UNFOLDED)
            is_over_share = shown and self.size + len(frame) > start + self._share
            if is_over_share or self.size + len(frame) > MOST_BYTES:
                break
            self.size, shown = self.size + len(frame), shown + 1
            yield frame
        yield more(len(plots) - shown, "plots, which a report of fewer tests would have room for")
        yield more(evidence.unplotted or 0, "fields that differ, and are not plotted")


def _frame(plot: Plot, *, is_open: bool) -> Markup:
    figures = [_map(plot["map"], plot["name"])] if plot["map"] else []
    figures += map(_curve, plot["curves"])
    heading = tag("summary", plot["caption"])
    return tag("details.plot", heading, tag("div.figures", figures), open="" if is_open else None)


def _map(heat: Map, name: str) -> Markup:
    notes = [f"{name}: {heat['measure']}"]
    if (steps := (heat["down"]["step"], heat["across"]["step"])) != (1, 1):
        notes.append(f"a cell is the worst of {steps[0]:,} × {steps[1]:,}")
    if heat["folded"]:
        notes.append(f"the worst along {', '.join(heat['folded'])}")
    return _figure("map", "; ".join(notes), heat)


def _curve(curve: Curve) -> Markup:
    caption = curve["name"] or "the numbers"
    if len(curve["at"]) < curve["count"]:
        caption += (
            f": {len(curve['at']):,} of {curve['count']:,} points,"
            " with the extremes and each kind of difference"
        )
    return _figure("curve", caption, curve)


def _figure(kind: str, caption: str, data: Curve | Map) -> Markup:
    return tag(
        f"figure.{kind}",
        tag("figcaption", caption),
        data_plot=json.dumps(strict(data), separators=(",", ":")),
    )


def _sample(series: Series | None) -> list[Plot]:
    """All that an archive of the first release has, or a comparator that reads only once."""
    if not series or len(series["index"]) < 2:
        return []
    name = series.get("label") or "values"
    errors, allowed = (list(map(float, each)) for each in (series["error"], series["allowed"]))
    curve: Curve = {
        "name": name,
        "axis": "value",
        "at": series["index"],
        "x_name": "",
        "x": [],
        "expected": series["expected"],
        "actual": series["actual"],
        "error": errors,
        "allowed": allowed,
        "differs": [
            bool(one) and not one <= most for one, most in zip(errors, allowed, strict=True)
        ],
        "count": len(errors),
    }
    caption = f"{name}: only a sample, from {series['first']} to {series['last']}"
    return [{"name": name, "caption": caption, "map": None, "curves": [curve]}]
