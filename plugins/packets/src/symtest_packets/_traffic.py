"""Sending and expecting. A check that does not hold raises `symtest.Failed`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from symtest import Failed, SymtestError
from symtest_documents import display
from symtest_ports import Frame, Port

from ._expressions import build
from ._files import read_frames
from ._layers import summary
from ._matching import Pattern

_SHOWN, _EXAMINED = 5, 200


def send(port: Port, expression: str) -> None:
    for frame in build(expression, port.mac):
        port.send(frame)


def send_pcap(port: Port, path: Path) -> None:
    """Send every frame of a capture, as fast as the port takes them."""
    if not sum(1 for _ in read_frames(path)):
        raise SymtestError(f"{display(path)} holds no frame")
    for frame in read_frames(path):
        port.send(frame)


def expect(port: Port, expression: str, within: float = 2) -> Frame:
    """Take the first frame that matches. Others stay unread."""
    return capture(port, within, expression, count=1)[0]


def capture(
    port: Port, seconds: float, expression: str | None = None, count: int | None = None
) -> list[Frame]:
    """Take the matching frames, or all. With `count`, stop at that many, and fail on fewer."""
    frames = port.receive(seconds, _filter(expression), count)
    if count and len(frames) < count:
        what = "matching frame" if expression else "frame"
        found = f"only {len(frames)} of {count} {what}s" if frames else f"no {what}"
        others = _near_misses(Pattern(expression), port.unread()) if expression else []
        raise Failed("\n".join([f"{found} on {port.name} within {seconds:g} s", *others]))
    return frames


def expect_none(port: Port, seconds: float, expression: str | None = None) -> None:
    """Fail if such a frame is unread, or arrives in that time."""
    if frames := port.receive(seconds, _filter(expression), 1):
        raise Failed(f"unwanted frame on {port.name}: {summary(frames[0].data)}")


def _filter(expression: str | None) -> Callable[[bytes], object]:
    return Pattern(expression).matches if expression else lambda frame: True


def _near_misses(pattern: Pattern, frames: Sequence[Frame]) -> list[str]:
    misses = [(pattern.differences(frame.data), frame) for frame in frames[:_EXAMINED]]
    misses.sort(key=lambda miss: (any(each.kind == "missing" for each in miss[0]), len(miss[0])))
    lines = [] if frames else ["nothing else arrived"]
    for differences, frame in misses[:_SHOWN]:
        lines.append(f"got {summary(frame.data)}")
        lines += [f"  {d.position}: expected {d.expected}, got {d.actual}" for d in differences]
    return lines + [f"and {len(frames) - _SHOWN:,} more"] * (len(frames) > _SHOWN)
