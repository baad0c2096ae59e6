"""What one run must not show. Every run imports this, so the search itself is imported late."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from types import TracebackType
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from symtest import Session
from symtest_flags import Flags

if TYPE_CHECKING:
    from ._finder import Finder

_MASK = "***"


class Known(NamedTuple):
    """What one process tells another of the run's secrets."""

    names: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    """Each is a name and a value. A name may have several."""

    def __repr__(self) -> str:
        return f"Known({len(self.values)} values of {self.names})"


class Secrets:
    """It only grows, and any thread may use it. It is false until it has a value."""

    _latest: ClassVar[Secrets | None] = None

    def __init__(self, *, masks_tracebacks: bool = False) -> None:
        self.names: tuple[str, ...] = ()
        self.on_new_value: Callable[[Known], object] | None = None
        """A worker tells its runner through this. It is not called for what `take` brings."""
        self._masks_tracebacks = masks_tracebacks
        self._values: list[tuple[str, str]] = []
        self._seen: set[str] = set()
        self._finder: Finder | None = None
        self._lock = threading.Lock()

    @classmethod
    def of(cls, session: Session) -> Secrets:
        if cls not in session.facts:
            session.facts.setdefault(cls, cls(masks_tracebacks=Flags.of(session).debug))
        secrets: Secrets = session.facts[cls]
        return secrets

    @classmethod
    def latest(cls) -> Secrets:
        """For the errors that end a command, which are printed after its session has gone."""
        return cls._latest or cls()

    def __len__(self) -> int:
        return len(self._values)

    def declare(self, names: Iterable[str]) -> None:
        with self._lock:
            self.names = tuple(dict.fromkeys((*self.names, *names)))

    def learn(self, variables: Mapping[str, str]) -> None:
        """Take the values that the declared names have among these variables."""
        for name in self.names:
            if name in variables:
                self.add(name, variables[name])

    def add(self, name: str, value: str) -> None:
        """White space at its ends is no part of a value, and an empty one masks nothing."""
        if self._add(name, value := value.strip()) and self.on_new_value:
            self.on_new_value(Known(self.names, ((name, value),)))

    def _add(self, name: str, value: str) -> bool:
        """Whether it is new."""
        if not value or value in self._seen:
            return False
        with self._lock:
            if is_new := value not in self._seen:
                self._finder = self._finder or self._begin()
                self._finder.add(name, value)
                self._values.append((name, value))
                self._seen.add(value)
        return is_new

    def _begin(self) -> Finder:
        from ._finder import Finder

        Secrets._latest = self
        if self._masks_tracebacks:
            sys.excepthook = _print_traceback
        return Finder()

    def known(self, since: int = 0) -> Known:
        """Without the values that it had when its length was `since`."""
        return Known(self.names, tuple(self._values[since:]))

    def take(self, known: Known) -> None:
        self.declare(known.names)
        for name, value in known.values:
            self._add(name, value)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the text shows a secret or a piece of one: in order, apart, and within lines."""
        return self._finder.spans(text) if self._finder else []

    def mask(self, text: str, spans: Iterable[tuple[int, int]] | None = None) -> str:
        """The text for showing. Never judge it: all secrets look alike in it."""
        return _covered(text, self.spans(text) if spans is None else spans, lambda _: _MASK)

    def mask_bytes(self, data: bytes, *, keep_length: bool = False) -> bytes:
        """With `keep_length` each byte becomes a star, so that a binary format stays whole."""
        text = data.decode(errors="surrogateescape")
        if not (spans := self.spans(text)):
            return data
        if not keep_length:
            return _encoded(self.mask(text, spans))
        return _encoded(_covered(text, spans, lambda part: "*" * len(_encoded(part))))

    def held_in(self, text: str) -> str | None:
        """The name of a secret of which the text holds more than chance would explain."""
        return self._finder.held_in(text) if self._finder else None


def _covered(text: str, spans: Iterable[tuple[int, int]], cover: Callable[[str], str]) -> str:
    """The same object if there is no span."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += text[position:start], cover(text[start:end])
        position = end
    return "".join([*parts, text[position:]]) if parts else text


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _print_traceback(
    kind: type[BaseException], error: BaseException, where: TracebackType | None
) -> None:
    import traceback

    lines = traceback.format_exception(kind, error, where)
    sys.stderr.write(Secrets.latest().mask("".join(lines)))
