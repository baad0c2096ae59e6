from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Footer, Input, Static

from symtest import Case, Session, SymtestError
from symtest_documents import save
from symtest_edit import Entry, Source, editor_for
from symtest_explain import printable
from symtest_masking import Secrets
from symtest_run import Run

from ._catalog import Catalog, Row
from ._dialogs import Confirm, Editor
from ._live import LiveRun
from ._table import TestTable

_ON_THE_TABLE = {"search", "run", "stop", "change", "delete", "mode"}


class Browser(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "TestTable, TextArea"
    CSS = """
    #bar { height: 1 } #bar Input { width: 1fr; height: 1; border: none; padding: 0 1 }
    #status { width: auto; padding: 0 1; color: $text-muted }
    TestTable { height: 3fr; overflow-x: hidden } #panes { height: 2fr }
    #panes VerticalScroll { border: round $primary; padding: 0 1 }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search"),
        Binding("r", "run(False)", "Run"),
        Binding("R", "run(True)", "Run shown"),
        Binding("s", "stop", "Stop"),
        Binding("e", "change('edit')", "Edit"),
        Binding("a", "change('add')", "Add"),
        Binding("u", "change('duplicate')", "Duplicate"),
        Binding("d", "delete", "Delete"),
        Binding("q", "quit", "Quit"),
        Binding("escape", "focus_table", show=False),
        *(
            Binding(f"alt+{mode[0]}", f"mode('{mode}')", show=False, priority=True)
            for mode in ("substring", "regex", "fuzzy")
        ),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._tests = Run(session, quiet=True, allow_empty=True)
        self.catalog = Catalog(self._tests)
        self.table = TestTable(lambda text: Secrets.of(self.session).mask(text))
        self.live: LiveRun | None = None
        self._mode = "substring"
        self._query = Input(placeholder="/ searches; alt+s, alt+r, alt+f: substring, regex, fuzzy")
        self._status, self._source, self._failure = (
            Static(id=name, markup=False) for name in ("status", "source", "failure")
        )

    def compose(self) -> ComposeResult:
        yield Horizontal(self._query, self._status, id="bar")
        yield self.table
        with Horizontal(id="panes"):
            for title, pane in (("source", self._source), ("last failure", self._failure)):
                with VerticalScroll() as frame:
                    frame.border_title = title
                    yield pane
        yield Footer()

    def on_mount(self) -> None:
        self._filter()
        self.set_interval(0.1, self._follow_run)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _ON_THE_TABLE or len(self.screen_stack) == 1

    def on_input_changed(self) -> None:
        self._filter()

    def on_input_submitted(self) -> None:
        self.table.focus()

    def action_search(self) -> None:
        self._query.focus()

    def action_focus_table(self) -> None:
        self.table.focus()

    def action_mode(self, mode: str) -> None:
        self._mode = mode
        self._filter()

    def _filter(self, cursor: int = 0) -> None:
        try:
            self.table.show(self.catalog.matching(self._query.value, self._mode), cursor)
            self._status.update(
                f"{len(self.table.rows):,} of {len(self.catalog.rows):,}, {self._mode}"
            )
        except SymtestError as error:
            self._status.update(str(error))

    def on_test_table_moved(self) -> None:
        self._show_failure()
        # A large file takes a moment to parse, and the cursor should not wait for that.
        self.run_worker(partial(self._show_source, self.table.current), thread=True, exclusive=True)

    def _show_source(self, row: Row | None) -> None:
        text = self._shown(row.case) if row and row is self.table.current else ""
        if row is self.table.current:
            self.call_later(self._source.update, _harmless(Secrets.of(self.session).mask(text)))

    def _shown(self, case: Case) -> str:
        try:
            return editor_for(case, self.session).shown(case)
        except (SymtestError, OSError, UnicodeError) as error:
            return str(error)

    def _show_failure(self) -> None:
        self._failure.update(_harmless(self.table.current.failure if self.table.current else ""))

    def action_run(self, all_shown: bool) -> None:
        if self.table.current and self._is_idle():
            self.live = LiveRun(
                self._tests.again(), self.table.rows if all_shown else [self.table.current]
            )

    def action_stop(self) -> None:
        if self.live:
            self.live.session.cancel()

    def stop_running(self) -> None:
        self.action_stop()
        if self.live:
            self.live.thread.join()

    def _follow_run(self) -> None:
        if live := self.live:
            self.live = live if live.thread.is_alive() else None
            self._status.update(
                f"running: {live.finished} of {len(live.rows)}" if self.live else live.outcome
            )
            self.table.refresh()
            self._show_failure()

    def _is_idle(self) -> bool:
        if self.live:
            self.notify("Tests are running; s stops them.")
        return not self.live

    def _source_of(self, case: Case) -> Source:
        return editor_for(case, self.session).source(case)

    def _open_source(self, *, among_others: bool) -> Source | None:
        if not self.table.current or not self._is_idle():
            return None
        try:
            source = self._source_of(self.table.current.case)
            if among_others and not isinstance(source, Entry):
                raise SymtestError("This test is a whole file; copy or delete that.")
        except (SymtestError, OSError, UnicodeError) as error:
            self.notify(str(error), severity="error", markup=False)
            return None
        return source

    def action_change(self, how: str) -> None:
        if source := self._open_source(among_others=how != "edit"):
            text = source.text
            if isinstance(source, Entry) and how != "edit":
                text = source.template() if how == "add" else source.copy()
            commit = partial(self._commit, source.before, "replace" if how == "edit" else "add")
            self.push_screen(Editor(f"{how} in {source.path}", text, commit))

    def action_delete(self) -> None:
        if (source := self._open_source(among_others=True)) and self.table.current:

            def answered(yes: bool | None) -> None:
                if yes and (problem := self._commit(source.before, "delete", "")):
                    self.notify(f"Not deleted: {problem}", severity="error", markup=False)

            self.push_screen(
                Confirm(f"Delete {self.table.current.case.name!r} from {source.path}?"), answered
            )

    def _commit(self, before: bytes, method: str, text: str) -> str:
        """Change the current test's file. If the suite would not load, undo that and say why."""
        assert self.table.current
        try:
            source = self._source_of(self.table.current.case)
            if source.before != before:
                return f"{source.path} has changed on disk"
            if method == "replace" or not isinstance(source, Entry):
                source.replace(text)
            elif method == "add":
                source.add(text)
            else:
                source.delete()
            try:
                self.catalog = Catalog(self._tests)
            except SymtestError:
                save(source.path, before)
                raise
        except (SymtestError, OSError) as error:
            return str(error)
        self._filter(self.table.cursor + (method == "add"))
        return ""


def _harmless(text: str) -> Text:
    return Text("\n".join(printable(line.expandtabs()) for line in text.split("\n")[:2000]))
