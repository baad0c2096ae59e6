"""Waiting for a match in the text since the last one."""

import re
import threading
import time
from collections import defaultdict
from typing import Literal, NamedTuple, Protocol

from symtest import Cancelled, Context, SymtestError
from symtest_deadlines import deadline
from symtest_deadlines.scanning import Scanner

from ._backlog import Backlog, Window
from ._echo import Echo, ProgramEcho, TerminalEcho
from ._plain import Characters, LineEnds

_LONGEST_MATCH = 1 << 20
"""In bytes. A longer one may be missed, since the text is searched a window at a time."""
_FIRST_WINDOW = 1 << 12
_LARGEST_WINDOW = 4 * _LONGEST_MATCH
_LONGEST_PROMPT = 1000
_SHOWN_BYTES = 4000
_SHOWN_LINES = 30
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 0.1
_SEARCH_GRACE_SECONDS = 2

Doing = Literal["working", "sleeping", "waiting"]


class Source(Protocol):
    """Whatever feeds a reader. It may raise to end a wait."""

    def has_ended(self) -> bool:
        """Once this is true, the reader has been fed everything."""

    def doing(self) -> Doing:
        """More may come unasked unless it is `waiting`, which is also the answer if in doubt."""


class Pattern(Scanner):
    """A regex of Python's, in which `^` and `$` match at each line. Raises SymtestError."""

    def __init__(self, pattern: str) -> None:
        try:
            super().__init__(pattern, re.MULTILINE)
        except re.error as error:
            raise SymtestError(f"invalid regex: {error}") from None


def awaited_pattern(text: str, context: Context) -> Pattern:
    """A user's regex for `Reader.expect`."""
    # A script's other regexes have such classes. Python would take one for its letters.
    if posix := re.search(r"(?<!\\)\[[^\]]*(\[:[a-z]+:\])", text):
        raise SymtestError(f"Python's regexes have no {posix[1]}; write a range, such as [0-9]")
    if (compiled := Pattern(text)).found_in("", context):
        raise SymtestError(f"the regex {text!r} matches the empty text, so it waits for nothing")
    return compiled


class Found(NamedTuple):
    text: str
    lines: str
    """The same with the rest of its first and last line, as far as that was unread and has come."""
    may_be_echo: bool = False
    """It is typed text, where a program may have drawn that in a way that was not recognised."""


class _Doubt(NamedTuple):
    typed: str
    start: int
    end: int


class Reader:
    """Any thread may feed it. It can be used until the context ends."""

    def __init__(self, context: Context) -> None:
        self.unechoed: list[str] = []
        """Typed lines whose echo was not found where it was due, and so may come later."""
        self._context = context
        self._backlog = Backlog(context.new_path().parent)
        context.defer(self._backlog.close)
        self._characters: defaultdict[int, Characters] = defaultdict(Characters)
        self._line_ends = LineEnds()
        self._echoes: list[Echo] = []
        self._missed: list[tuple[str, int]] = []
        """Typed text whose echo may be in the line that is still coming, from that place on."""
        self._doubts: list[_Doubt] = []
        self.prompt = ""
        """The last line, if it has not ended."""
        self._read_to = 0
        self._heard_at = time.monotonic()
        self._news = threading.Condition()

    def feed(self, data: bytes, stream: int = 0) -> None:
        """Streams are merged in the order of feeding."""
        with self._news:
            self._take(self._characters[stream].convert(data))

    def expect_echo(self, typed: str, *, by_terminal: bool) -> None:
        """Call it just before typing one line, or part of one.

        `by_terminal` says that the echo is sure and exact. Otherwise the program may draw one.
        """
        with self._news:
            if by_terminal and typed:
                self._echoes.append(TerminalEcho(typed))
            elif typed.strip():
                self._echoes.append(ProgramEcho(typed, self.prompt))

    def expect(self, pattern: Pattern, seconds: float, source: Source) -> Found:
        """Take the text up to the end of the first match. Raises TimeoutError or EOFError."""
        limit = time.monotonic() + seconds
        search = _Search(pattern, self._backlog, self._read_to, self._context)
        while True:
            if ended := source.has_ended():
                self._flush()
            begun = time.monotonic()
            patience = max(limit - begun, 0) + _SEARCH_GRACE_SECONDS
            with deadline(self._context, patience, f"the search for {pattern.pattern!r}"):
                match = search.go_on()
            took = time.monotonic() - begun
            late = begun >= limit
            if match and (match.is_firm or ended or self._has_paused(search, source, late=late)):
                self._read_to = match.end
                return match.found._replace(may_be_echo=self._is_doubtful(match))
            if ended:
                raise EOFError
            if late:
                raise TimeoutError
            self._await_more(search.searched_to, took, limit)

    def unmatched(self) -> str:
        """The end of the text since the last match, for a message."""
        start = max(self._read_to, self._backlog.size - _SHOWN_BYTES)
        window = self._backlog.window(start, _SHOWN_BYTES)
        lines = window.text.splitlines(keepends=True)
        if start == self._read_to and len(lines) <= _SHOWN_LINES:
            return window.text
        # From the start of a line if there is one, so that no word is shown in part.
        shown = "".join(lines[1:][-_SHOWN_LINES:] or lines)
        left_out = window.end - len(shown.encode()) - self._read_to
        return f"[... {left_out} bytes left out ...]\n{shown}"

    def _take(self, text: str) -> None:
        line_start = max(text.rfind("\n"), text.rfind("\r")) + 1
        self.prompt = (text[line_start:] if line_start else self.prompt + text)[-_LONGEST_PROMPT:]
        for echo in self._echoes:
            text = echo.remove(text)
            if echo.is_over and echo.missed:
                self._missed.append((echo.missed, self._backlog.size))
                self.unechoed.append(echo.missed)
        self._echoes = [echo for echo in self._echoes if not echo.is_over]
        if self._missed and (length := text.find("\n") + 1):
            self._backlog.append(self._line_ends.convert(text[:length]))
            self._doubts += self._open_doubts()
            self._missed, text = [], text[length:]
        self._backlog.append(self._line_ends.convert(text))
        self._heard_at = time.monotonic()
        self._news.notify_all()

    def _open_doubts(self) -> list[_Doubt]:
        return [_Doubt(typed, start, self._backlog.size) for typed, start in self._missed]

    def _is_doubtful(self, match: "_Match") -> bool:
        with self._news:
            self._doubts = [doubt for doubt in self._doubts if doubt.end >= match.end]
            doubts = self._doubts + self._open_doubts()
        text = match.found.text.strip()
        return bool(text) and any(each.start < match.end and text in each.typed for each in doubts)

    def _flush(self) -> None:
        with self._news:
            for characters in self._characters.values():
                self._take(characters.convert(b"", last=True))
            held = "".join(echo.held for echo in reversed(self._echoes))
            self._echoes.clear()
            self._take(held)

    def _has_paused(self, search: "_Search", source: Source, *, late: bool) -> bool:
        """Then the end of the text so far is the end of a prompt, and not of half a line."""
        if time.monotonic() < self._heard_at + _QUIET_SECONDS:
            return False
        # One that never rests may be polling for input, so it is believed in the end.
        if (doing := source.doing()) == "sleeping" or (doing == "working" and not late):
            return False
        return self._backlog.size == search.searched_to

    def _await_more(self, known: int, took: float, limit: float) -> None:
        # Resting as long as a search took keeps a trickle from being searched over and over.
        if self._context.session.cancelled.wait(min(took, max(limit - time.monotonic(), 0))):
            raise Cancelled
        with self._news:
            self._news.wait_for(lambda: self._backlog.size > known, _POLL_SECONDS)


class _Match(NamedTuple):
    found: Found
    end: int
    is_firm: bool
    """False if it needs the text to end where it does for now, as `7$` does."""


class _Search:
    """One pattern's way through a backlog that grows meanwhile."""

    def __init__(self, pattern: Pattern, backlog: Backlog, start: int, context: Context) -> None:
        self._pattern = pattern
        self._backlog = backlog
        self._context = context
        self._start = self.searched_to = start
        self._size = _FIRST_WINDOW
        self._match: _Match | None = None

    def go_on(self) -> _Match | None:
        is_behind = self._backlog.size > self.searched_to
        while is_behind:
            start = max(self._start, self.searched_to - _LONGEST_MATCH)
            window = self._backlog.window(start, self._size)
            self._match, self.searched_to = self._match_in(window), window.end
            is_behind = not window.is_last and not (self._match and self._match.is_firm)
            if is_behind:
                self._size = min(self._size * 4, _LARGEST_WINDOW)
        return self._match

    def _match_in(self, window: Window) -> _Match | None:
        text, context = window.text, self._context
        if not (span := self._pattern.span(text, context, window.before)):
            return None
        start, end = span
        is_firm = end < len(text) or bool(self._pattern.span(f"{text}x", context, window.before))
        lines = text[text.rfind("\n", 0, start) + 1 : end] + text[end:].partition("\n")[0]
        return _Match(Found(text[start:end], lines), window.place_of(end), is_firm)
