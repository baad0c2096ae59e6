"""When each test ran, and on which worker."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from ._entries import Entry
from ._tags import tag

_LANE = 16
_MOST_TICKS = 6
_MOST_LINKS = 300
"""Further bars, the shortest of those that passed, are one shape, which is quicker to draw."""


def timeline(entries: Sequence[Entry]) -> Markup:
    ran = [entry for entry in entries if entry.result.worker]
    if len(ran) < 2:
        return Markup()
    workers = sorted({each.result.worker for each in ran}, key=lambda name: (len(name), name))
    lanes = {worker: lane for lane, worker in enumerate(workers)}
    begin = min(each.result.started for each in ran)
    span = max(each.result.started + each.result.duration for each in ran) - begin or 1

    def bar(entry: Entry) -> Markup:
        result = entry.result
        shape = tag(
            f"rect.{entry.label}",
            tag("title", f"{result.case.name}: {entry.label}, {result.duration:.2f} s"),
            x=f"{100 * (result.started - begin) / span:.2f}%",
            width=f"{max(100 * result.duration / span - 0.1, 0.1):.2f}%",
            y=lanes[result.worker] * _LANE,
            height=_LANE - 2,
        )
        return tag("a", shape, href=f"#{entry.address}", tabindex=-1)

    def outline(entry: Entry) -> str:
        result = entry.result
        x, width = 100 * (result.started - begin) / span, 100 * result.duration / span
        return f"M{x:.3f} {lanes[result.worker] * _LANE}h{width:.3f}v{_LANE - 2}H{x:.3f}"

    ran.sort(key=lambda each: (not each.result.status.fails_run, -each.result.duration))
    outlines: dict[str, list[str]] = {}
    for entry in reversed(ran[_MOST_LINKS:]):
        outlines.setdefault(entry.label, []).append(outline(entry))
    bottom = len(lanes) * _LANE
    shapes = [tag(f"path.{label}", d="".join(each)) for label, each in outlines.items()]
    names = [
        tag("text", name, x=-6, y=lane * _LANE + 11, text_anchor="end")
        for name, lane in lanes.items()
    ]
    # Failures come first, and should be drawn last. The list below says all that the bars do.
    picture = tag(
        "svg",
        _axis(span, bottom),
        names,
        tag("svg", shapes, viewBox=f"0 0 100 {bottom}", height=bottom, preserveAspectRatio="none"),
        [*map(bar, reversed(ran[:_MOST_LINKS]))],
        height=bottom + 20,
        aria_hidden="true",
    )
    count = "1 worker" if len(lanes) == 1 else f"{len(lanes)} workers"
    return tag("figure.timeline", tag("figcaption.faint", f"{count} over {span:.2f} s"), picture)


def _axis(span: float, bottom: int) -> Iterator[Markup]:
    power = 10.0 ** math.floor(math.log10(span / _MOST_TICKS))
    step = next(power * each for each in (1, 2, 5, 10, 20) if span / (power * each) < _MOST_TICKS)
    for count in range(int(span / step) + 1):
        x = f"{100 * count * step / span:.2f}%"
        yield tag("line", x1=x, x2=x, y1=0, y2=bottom + 4)
        yield tag("text.tick", f"{count * step:g} s", x=x, y=bottom + 16, text_anchor="middle")
