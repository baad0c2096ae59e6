"""Finding secrets in a text that may have been cut, in time that is linear in the text.

For each spelling of a value, and each line of one, this finds:

- all of it. One of under 4 characters counts only where it is not part of a word;
- any 8 characters of it in a row, unless they make a plain word of under 12;
- its first 4 or more before a cut, and its last 4 or more after one. Every line end may be a cut.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ._spellings import spellings

Span = tuple[int, int]

_LEAST = 4
_PIECE = 8
_LONG = 12
_UNMISTAKABLE = 32
_STRIDE = _PIECE - _LEAST + 1
"""Wherever a piece lies, it holds all of the 4 characters at some multiple of this."""
_PLAIN = re.compile(r"[\W_]*(?:[A-Za-z][a-z]*[\W_]*)?")
_BEFORE_A_CUT = re.compile(
    r"""
    \ufffd?                  # Half a character.
    (?: \r?\n | \Z
      | \ ?\[\.\.\.          # a long line [...]
      | \.\.\. | …
      | '                    # the repr of a text's start
    )
    """,
    re.VERBOSE,
)
_AFTER_A_CUT = re.compile(
    r"""
    (?: (?:^[-+\ ])? \[column\ \d+\]\   # -[column 301] the rest of a long line
      | \.\.\. (?:\]\ )? | …
      | ^ (?: [-+\ ] | \|\  )?          # A line, perhaps of a diff or a quotation.
    )
    \ufffd{0,3}
    """,
    re.VERBOSE | re.MULTILINE,
)
_ARMOUR = re.compile(r"-----(?:BEGIN|END) [A-Z0-9 ]{1,40}-----")
"""It frames every key and certificate of its kind."""
_LINE = re.compile(r"[^\r\n]+")


class _Source(NamedTuple):
    telling: int
    """A piece of this length is no accident."""
    name: str


class Finder:
    """`add` needs a lock. The other methods may run beside it."""

    def __init__(self) -> None:
        self._seeds: set[str] = set()
        self._pieces: dict[str, _Source] = {}
        self._heads: set[str] = set()
        self._tails: set[str] = set()
        self._short = _ShortTexts()
        self._short_lines = _ShortTexts()
        """Of values with several lines. Such a line is masked, but proves nothing."""

    def add(self, name: str, value: str) -> None:
        lines = [line.strip() for line in _LINE.findall(value)]
        # `held_in` leaves line ends out of the text.
        for text in spellings(value) | {"".join(_LINE.findall(value))}:
            self._index(text, _Source(min(len(text), _telling(text)), name))
            self._short.add(text, name)
        for line in lines if lines[1:] else ():
            if len(line) >= _LEAST:
                self._index(line, _Source(_telling(line), name))
                self._short_lines.add(line, name)

    def _index(self, text: str, source: _Source) -> None:
        for piece in _windows(text, _PIECE):
            self._pieces[piece] = min(source, self._pieces.get(piece, source))
        self._seeds.update(_windows(text, _LEAST))
        for length in range(_LEAST, min(len(text), _LONG)):
            self._heads.add(text[:length])
            self._tails.add(text[-length:])

    def spans(self, text: str) -> list[Span]:
        found = [
            *self._short.spans(text),
            *self._short_lines.spans(text),
            *(run for run in self._runs(text) if not _is_plain(text[run[0] : run[1]])),
            *self._before_cuts(text),
            *self._after_cuts(text),
        ]
        return [line.span() for span in _joined(found) for line in _LINE.finditer(text, *span)]

    def held_in(self, text: str) -> str | None:
        if name := self._short.name_in(text):
            return name
        # A program may wrap its lines.
        text = _ARMOUR.sub("", text).replace("\n", "").replace("\r", "")
        for start, end in self._runs(text):
            if not (run := text[start:end]).isspace():
                source = min(filter(None, map(self._pieces.get, _windows(run, _PIECE))))
                if len(run) >= source.telling:
                    return source.name
        return None

    def _runs(self, text: str) -> list[Span]:
        seeds, pieces = self._seeds, self._pieces
        return _joined(
            [
                (start, start + _PIECE)
                for at in range(0, len(text), _STRIDE)
                if text[at : at + _LEAST] in seeds
                for start in range(max(at - _STRIDE + 1, 0), at + 1)
                if text[start : start + _PIECE] in pieces
            ]
        )

    def _before_cuts(self, text: str) -> Iterator[Span]:
        for cut in _BEFORE_A_CUT.finditer(text):
            end = cut.start()
            if text[max(end - _LEAST, 0) : end] in self._seeds:
                starts = range(max(end - _LONG + 1, 0), end - _LEAST + 1)
                yield from ((start, end) for start in starts if text[start:end] in self._heads)

    def _after_cuts(self, text: str) -> Iterator[Span]:
        for cut in _AFTER_A_CUT.finditer(text):
            # What looks like the sign of a diff's line may belong to the secret.
            for start in range(cut.start(), cut.end() + 1):
                if text[start : start + _LEAST] in self._seeds:
                    ends = range(start + _LEAST, min(start + _LONG, len(text) + 1))
                    yield from ((start, end) for end in ends if text[start:end] in self._tails)


class _ShortTexts:
    """Those that a search for pieces would miss, or take for a plain word."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._compiled: tuple[int, re.Pattern[str]] | None = None

    def add(self, text: str, name: str) -> None:
        if len(text) < _LONG:
            self._names.setdefault(text, name)

    def spans(self, text: str) -> Iterator[Span]:
        position = 0
        # Not `finditer`, since two secrets may overlap.
        while self._names and (found := self._pattern().search(text, position)):
            yield found.span()
            position = found.start() + 1

    def name_in(self, text: str) -> str | None:
        return next((self._names[text[start:end]] for start, end in self.spans(text)), None)

    def _pattern(self) -> re.Pattern[str]:
        if not self._compiled or self._compiled[0] != len(self._names):
            texts = sorted(self._names.copy(), key=len, reverse=True)
            self._compiled = len(texts), re.compile("|".join(map(_as_pattern, texts)))
        return self._compiled[1]


def _as_pattern(text: str) -> str:
    if len(text) >= _LEAST:
        return re.escape(text)
    return rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"


def _telling(text: str) -> int:
    return min(max(len(text) // 2 + 1, _LONG), _UNMISTAKABLE)


def _is_plain(run: str) -> bool:
    return run.isspace() or (len(run) < _LONG and bool(_PLAIN.fullmatch(run)))


def _windows(text: str, length: int) -> Iterator[str]:
    return (text[start : start + length] for start in range(len(text) - length + 1))


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
