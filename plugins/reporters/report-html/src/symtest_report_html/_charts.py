"""Inline SVG: the workers' timeline, and plots of numbers that differ."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from symtest import Result
from symtest_explain import Series

from ._tags import tag

_LANE = 14
_WIDTH, _HEIGHT, _LEFT = 520, 170, 70


def timeline(results: Sequence[Result]) -> Markup:
    """Each bar links to the row with its index."""
    ran = [(number, result) for number, result in enumerate(results) if result.worker]
    if len(ran) < 2:
        return Markup()
    workers = sorted({result.worker for _, result in ran}, key=lambda name: (len(name), name))
    lanes = {worker: lane for lane, worker in enumerate(workers)}
    begin = min(result.started for _, result in ran)
    span = max(result.started + result.duration for _, result in ran) - begin or 1
    bars = [
        tag(
            "a",
            tag(
                f"rect.{result.status}",
                tag(
                    "title",
                    f"{result.case.name}: {result.duration:.2f} s on worker {result.worker}",
                ),
                x=f"{100 * (result.started - begin) / span:.2f}%",
                width=f"{max(100 * result.duration / span - 0.1, 0.1):.2f}%",
                y=lanes[result.worker] * _LANE,
                height=_LANE - 2,
            ),
            href=f"#t{number}",
        )
        for number, result in reversed(ran)  # Failures come first, and should be drawn last.
    ]
    caption = tag("figcaption.faint", f"{len(lanes)} worker(s) over {span:.2f} s")
    return tag(
        "figure", tag("svg.timeline", bars, width="100%", height=len(lanes) * _LANE), caption
    )


def plots(series: Series) -> Markup:
    label = series.get("label") or "values"
    values = {"baseline": series["expected"], "result": series["actual"]}
    errors = {"error": series["error"], "tolerance": series["allowed"]}
    return tag(
        "div.plots",
        _plot(label, series, values, log=False),
        _plot("absolute error", series, errors, log=True),
    )


def _plot(title: str, series: Series, lines: Mapping[str, Sequence[Any]], *, log: bool) -> Markup:
    points = {
        name: [
            (x, math.log10(y) if log else y)
            for x, y in zip(series["index"], map(float, ys), strict=True)
            if math.isfinite(y) and (y > 0 or not log)
        ]
        for name, ys in lines.items()
    }
    heights = [y for line in points.values() for _, y in line] or [0.0]
    low, high, last = min(heights), max(heights), max(series["index"][-1], 1)

    def place(x: float, y: float) -> str:
        share = (y / 2 - low / 2) / (high / 2 - low / 2 or 1)  # Halved, so that it cannot overflow.
        across = _LEFT + 4 + (_WIDTH - _LEFT - 8) * x / last
        return f"{across:.1f},{_HEIGHT - 26 - (_HEIGHT - 36) * share:.1f}"

    drawn = [tag("rect.frame", x=_LEFT, y=2, width=_WIDTH - _LEFT - 1, height=_HEIGHT - 21)]
    for name, line in points.items():
        places = [place(*point) for point in line]
        drawn.append(tag(f"polyline.{name}", points=" ".join(places)))
        if len(places) < 40 or name == "error":
            drawn.append(tag(f"path.dots.{name}", d="".join(f"M{each}h0" for each in places)))
    for y, value in ((14, high), (_HEIGHT - 24, low)):
        drawn.append(
            tag("text", f"{10**value if log else value:.4g}", x=_LEFT - 5, y=y, text_anchor="end")
        )
    drawn.append(tag("text", series["first"], x=_LEFT, y=_HEIGHT - 4))
    drawn.append(tag("text", series["last"], x=_WIDTH, y=_HEIGHT - 4, text_anchor="end"))
    legend = [tag(f"span.{name}", f"  ━ {name}") for name in lines]
    caption = tag("figcaption", f"{title}{' (log scale)' if log else ''}", legend)
    return tag("figure", caption, tag("svg", drawn, viewBox=f"0 0 {_WIDTH} {_HEIGHT}"))
