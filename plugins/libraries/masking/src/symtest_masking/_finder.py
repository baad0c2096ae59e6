"""Finding secrets in a text that may have been cut, in time that is linear in the text.

For each spelling of a value, and each line of one, this finds:

- all of it. One of under 4 characters counts only where it is not part of a word;
- any 8 characters of it in a row, unless they make a plain word of under 12;
- its first 4 or more before a cut, and its last 4 or more after one. Every line end may be a cut,
  and so may a table's border;
- pieces that make 8 characters in a row once the rows of a table are joined.

Escape sequences make no difference.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._layout import BORDERS, ESCAPES, ROW_BREAKS, Span, Without, rows, words
from ._spellings import spellings

_LEAST = 4
_PIECE = 8
_LONG = 12
_UNMISTAKABLE = 16
_UNMISTAKABLE_OF_A_DOCUMENT = 32
"""A value with several lines has much in common with others of its format."""
_LEAST_WRAPPED = 6
_ROWS_APART = 3
"""A rule, or a diff's other side, may lie between two rows of one cell."""
_STRIDE = _PIECE - _LEAST + 1
"""Wherever a piece lies, it holds all of the 4 characters at some multiple of this."""
_PLAIN = re.compile(r"[\W_]*(?:[A-Za-z][a-z]*[\W_]*)?")
_BEFORE_A_CUT = re.compile(
    rf"""
    (?<![ {BORDERS}]) \ufffd?  # Half a character.
    (?: [>$~\\]?             # The mark of a pager or an editor.
        (?: \ * (?: \r?\n | \\[rn] | \Z | [{BORDERS}] )
          | '                # the repr of a text's start
        )
      | \ ?\[\.\.\.          # a long line [...]
      | \.\.\. | …
    )
    """,
    re.VERBOSE,
)
_AFTER_A_CUT = re.compile(
    rf"""
    (?: (?:^[-+\ ])? \[column\ \d+\]\   # -[column 301] the rest of a long line
      | \.\.\. (?:\]\ )? | …
      | (?:^[-+\ ]?)? [{BORDERS}]+ \ *  # A cell, or a quotation.
      | (?: ^ | \\n ) [-+\ ]? [<$]?     # A line, perhaps of a diff or scrolled sideways.
    )
    \ufffd{{0,3}}
    """,
    re.VERBOSE | re.MULTILINE,
)
_ARMOUR = re.compile(r"-----(?:BEGIN|END) [A-Z0-9 ]{1,40}-----")
"""It frames every key and certificate of its kind."""
_LINE = re.compile(r"[^\r\n]+")


class _Source(NamedTuple):
    telling: int
    """So many of its characters are no accident."""
    name: str
    text: str


class _Find(NamedTuple):
    spans: Iterable[Span]
    text: str
    """What stands there, with its rows joined."""


class Finder:
    """`add` needs a lock. The other methods may run beside it."""

    def __init__(self) -> None:
        self._seeds: set[str] = set()
        self._sources: list[_Source] = []
        self._pieces: dict[str, _Source] = {}
        self._heads: set[str] = set()
        self._tails: set[str] = set()
        self._short = _ShortTexts()
        self._short_lines = _ShortTexts()
        """Of values with several lines. Such a line is masked, but proves nothing."""

    def add(self, name: str, value: str) -> None:
        lines = [line.strip() for line in _LINE.findall(value)]
        most = _UNMISTAKABLE_OF_A_DOCUMENT if lines[1:] else _UNMISTAKABLE
        for text in spellings(value) | {ROW_BREAKS.sub("", value) or value}:
            self._index(_Source(min(len(text), _over_half(text, _PIECE, most)), name, text))
            self._short.add(text, name)
        for line in lines if lines[1:] else ():
            if len(line) >= _LEAST:
                self._index(_Source(_over_half(line, _LONG, most), name, line))
                self._short_lines.add(line, name)

    def _index(self, source: _Source) -> None:
        text = source.text
        self._sources.append(source)
        for piece in _windows(text, _PIECE):
            self._pieces[piece] = min(source, self._pieces.get(piece, source))
        self._seeds.update(_windows(text, _LEAST))
        for length in range(_LEAST, min(len(text), _LONG)):
            self._heads.add(text[:length])
            self._tails.add(text[-length:])

    def spans(self, text: str) -> list[Span]:
        found = [*self._spans(text)]
        if (plain := Without(ESCAPES, text)).differs:
            found += map(plain.around, _joined([*self._spans(plain.text)]))
        return [line.span() for span in _joined(found) for line in _LINE.finditer(text, *span)]

    def _spans(self, text: str) -> Iterator[Span]:
        yield from self._short.spans(text)
        yield from self._short_lines.spans(text)
        for find in self._finds(text):
            yield from find.spans

    def held_in(self, text: str) -> str | None:
        """The pieces that `spans` finds count together, wherever they are."""
        pieces: set[str] = set()
        for view in dict.fromkeys([text, ESCAPES.sub("", text)]):
            if name := self._short.name_in(view):
                return name
            for found in dict.fromkeys(find.text for find in self._finds(_ARMOUR.sub("", view))):
                if name := self._held_at_once(found):
                    return name
                if not _is_plain(found):
                    pieces.update(_windows(found, min(len(found), _PIECE)))
        for source in self._sources if pieces else ():
            if _covered(source.text, pieces) >= source.telling:
                return source.name
        return None

    def _held_at_once(self, found: str) -> str | None:
        source = min(filter(None, map(self._pieces.get, _windows(found, _PIECE))), default=None)
        if source and len(found) >= source.telling:
            return source.name
        return self._short.name_of(found)

    def _finds(self, text: str) -> Iterator[_Find]:
        for start, end in (*self._telling_runs(text), *self._by_cuts(text)):
            yield _Find([(start, end)], text[start:end])
        if (joined := Without(ROW_BREAKS, text)).differs:
            short = self._short.spans(joined.text)
            whole = [(start, end) for start, end in short if end - start >= _LEAST_WRAPPED]
            for start, end in (*self._telling_runs(joined.text), *whole):
                yield _Find(joined.parts((start, end)), joined.text[start:end])
            yield from self._in_columns(text)

    def _in_columns(self, text: str) -> Iterator[_Find]:
        """Where a word's end and the start of one below it make a piece, beside anything."""
        wanted = {word for word in words(text) if self._has_seed_at_an_edge(word)}
        above: deque[dict[str, list[Span]]] = deque(maxlen=_ROWS_APART)
        for row_of_words in rows(text, wanted) if wanted else ():
            by_start: dict[str, list[Span]] = {}
            by_end: dict[str, list[Span]] = {}
            for start, end in row_of_words:
                # The first character may be the sign of a diff's line.
                for first in (start, start + 1) if text[start] in "-+" else (start,):
                    if (seed := text[first : first + _LEAST]) in self._seeds:
                        by_start.setdefault(seed, []).append((first, end))
                if (seed := text[end - _LEAST : end]) in self._seeds:
                    by_end.setdefault(seed, []).append((start, end))
            for right, lower in by_start.items():
                for left, upper in (each for row in above for each in row.items()):
                    if left + right in self._pieces:
                        yield from self._at_seam(text, upper, lower)
            above.append(by_end)

    def _has_seed_at_an_edge(self, word: str) -> bool:
        edges = word[:_LEAST], word[1 : _LEAST + 1], word[-_LEAST:]
        return not self._seeds.isdisjoint(edges)

    def _at_seam(self, text: str, upper: list[Span], lower: list[Span]) -> Iterator[_Find]:
        """The upper words all end alike, and the lower start alike, so each is taken once."""
        pairs = {
            *((each, (lower[0][0], lower[0][0] + _LEAST)) for each in upper),
            *(((upper[0][1] - _LEAST, upper[0][1]), each) for each in lower),
            (upper[0], lower[0]),
        }
        for (start, seam), (resumed, end) in pairs:
            both, width = text[start:seam] + text[resumed:end], seam - start
            for first, last in self._telling_runs(both):
                if first < width < last:
                    spans = [(start + first, seam), (resumed, resumed + last - width)]
                    yield _Find(spans, both[first:last])

    def _telling_runs(self, text: str) -> list[Span]:
        return [run for run in self._runs(text) if not _is_plain(text[run[0] : run[1]])]

    def _by_cuts(self, text: str) -> list[Span]:
        return [*self._before_cuts(text), *self._after_cuts(text)]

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

    def name_of(self, text: str) -> str | None:
        return self._names.get(text)

    def _pattern(self) -> re.Pattern[str]:
        if not self._compiled or self._compiled[0] != len(self._names):
            texts = sorted(self._names.copy(), key=len, reverse=True)
            self._compiled = len(texts), re.compile("|".join(map(_as_pattern, texts)))
        return self._compiled[1]


def _as_pattern(text: str) -> str:
    if len(text) >= _LEAST:
        return re.escape(text)
    return rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"


def _over_half(text: str, least: int, most: int) -> int:
    return min(max(len(text) // 2 + 1, least), most)


def _covered(text: str, pieces: Iterable[str]) -> int:
    """How many of its characters they spell. Each counts once, however often the text has it."""
    places = ((text.find(piece), len(piece)) for piece in pieces)
    return len({at for start, size in places if start >= 0 for at in range(start, start + size)})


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
