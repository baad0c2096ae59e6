"""The list of tests. It draws only the rows in view, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from symtest_explain import printable

from ._catalog import Row

_COLOURS = {
    "passed": "green",
    "running": "cyan",
    "queued": "cyan",
    "skipped": "yellow",
    "xfailed": "yellow",
}
_FAR = 10**9


class TestTable(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, f"move({rows})", show=False)
        for keys, rows in {
            "up,k": -1,
            "down,j": 1,
            "pageup": -20,
            "pagedown": 20,
            "home": -_FAR,
            "end": _FAR,
        }.items()
    ]

    class Moved(Message):
        pass

    def __init__(self, mask: Callable[[str], str]) -> None:
        super().__init__()
        self._mask = mask
        self.rows: list[Row] = []
        self.cursor = 0

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: list[Row], cursor: int = 0) -> None:
        self.rows, self.cursor = rows, cursor
        self.virtual_size = Size(0, len(rows) + 1)
        self.action_move(0)

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, len(self.rows) - 1), 0)
        self.scroll_to_region(
            Region(0, self.cursor, 1, 2), animate=False, force=True, immediate=True
        )
        self.refresh()
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        self.action_move(self.scroll_offset.y + event.y - 1 - self.cursor)

    def render_line(self, y: int) -> Strip:
        index, base = self.scroll_offset.y + y - 1, self.rich_style
        if not y:
            return self._strip(
                ("verdict", "time", "test", "tags", "file"),
                base + Style(bold=True, underline=True),
                None,
            )
        if index >= len(self.rows):
            return Strip.blank(self.size.width, base)
        row = self.rows[index]
        seconds = "" if row.seconds is None else f"{row.seconds:.2f} s"
        tags = " ".join(map(self._mask, row.case.tags))
        cells = row.status, seconds, row.case.name, tags, row.case.location.path
        return self._strip(
            cells,
            base + Style(reverse=index == self.cursor),
            _COLOURS.get(row.status, "red") if row.status else None,
        )

    def _strip(self, cells: tuple[str, ...], style: Style, colour: str | None) -> Strip:
        rest = max(self.size.width - 19, 10)
        widths = 9, 10, rest - rest // 5 - rest // 3, rest // 5, rest // 3
        styles = style + Style(color=colour), *[style] * 4
        return Strip(
            Segment(f" {set_cell_size(printable(cell), width - 1)}", own)
            for cell, width, own in zip(cells, widths, styles, strict=True)
        )
