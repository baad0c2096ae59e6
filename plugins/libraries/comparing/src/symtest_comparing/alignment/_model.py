from collections.abc import Callable
from typing import NamedTuple


class LinePattern(NamedTuple):
    """Use one instance for all items that are alike, so that their work is shared."""

    text: str
    """Its literal parts, by which a line that has changed is recognised."""
    matches: Callable[[str], object]


Item = LinePattern | None


class Step(NamedTuple):
    """An item, and the lines that stand in its place. A line that is new has no item."""

    item: int | None
    lines: range
    holds: bool
    """If not, the item has no line, or one that must be written in its place."""


class Region(NamedTuple):
    """Some items, and the lines that they must account for."""

    items: range
    lines: range
