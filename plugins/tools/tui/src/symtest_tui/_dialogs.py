from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen
from textual.widgets import Footer, Static, TextArea


class Editor(Screen[None]):
    """Stays open, showing the reason, until `commit` accepts the text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s,f6", "save", "Save", priority=True),
        Binding("escape", "dismiss", "Discard", priority=True),
    ]
    DEFAULT_CSS = (
        "#heading { background: $primary; padding: 0 1 } #problem { color: $error; padding: 0 1 }"
    )

    def __init__(self, heading: str, text: str, commit: Callable[[str], str]) -> None:
        super().__init__()
        self._heading = heading
        self._text = text
        self._commit = commit

    def compose(self) -> ComposeResult:
        yield Static(self._heading, id="heading", markup=False)
        yield TextArea(self._text, show_line_numbers=True, tab_behavior="indent")
        yield Static(id="problem", markup=False)
        yield Footer()

    def action_save(self) -> None:
        if problem := self._commit(self.query_one(TextArea).text):
            self.query_one("#problem", Static).update(f"Not saved: {problem}")
        else:
            self.dismiss()


class Confirm(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("y", "dismiss(True)", "Yes"),
        ("n,escape", "dismiss(False)", "No"),
    ]
    DEFAULT_CSS = """
    Confirm { align: center middle }
    Confirm Static { width: auto; max-width: 90%; padding: 1 2; border: round $warning }
    """

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        yield Static(f"{self._question} (y/n)", markup=False)
