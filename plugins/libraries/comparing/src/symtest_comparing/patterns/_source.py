"""A pattern's text as lines with their variables filled in, and the way back."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symtest import PluginError

from ._spelling import ANYTHING, GAP, Part, Speller, between, is_gap

_FIRST_NONCHARACTER = 0xFDD0


class Lines(NamedTuple):
    texts: list[str]
    is_ended: bool

    @classmethod
    def of(cls, text: str) -> "Lines":
        texts = text.split("\n")
        return cls(texts, False) if texts[-1] else cls(texts[:-1], True)

    def __str__(self) -> str:
        return "\n".join(self.texts) + ("\n" if self.texts and self.is_ended else "")


class Source:
    """It is parsed before any filter runs, so that no filter makes or breaks a wildcard."""

    def __init__(self, text: str, name: str, speller: Speller) -> None:
        self._speller = speller
        self._written, self.is_ended = Lines.of(text)
        parsed = [self._parse(line, number, name) for number, line in enumerate(self._written, 1)]
        self.is_plain = all(parts and len(parts) == 1 for parts in parsed)
        self.wildcard = _unused(text + speller.all_values())
        """The one character that stands for `[..]` in `lines`."""
        self.lines: list[str | None] = []
        self._owners: list[int] = []
        """The written line that each comes from. A value may hold several lines."""
        for index, parts in enumerate(parsed):
            filled = self._filled(parts).split("\n") if parts else [None]
            self.lines += filled
            self._owners += [index] * len(filled)
        if not self.is_ended and self.lines[-1] == "":
            self.is_ended = True
            del self.lines[-1], self._owners[-1]

    def _parse(self, line: str, number: int, name: str) -> Sequence[Part] | None:
        if "$" not in line and "[..]" not in line:
            return None if is_gap(line) else (line,)
        try:
            return self._speller.parse(line)
        except PluginError as error:
            raise PluginError(f"{name}, line {number}: {error}") from None

    def _filled(self, parts: Sequence[Part]) -> str:
        values = (part if isinstance(part, str) else part.value for part in parts)
        return "".join(self.wildcard if value is None else value for value in values)

    def spelled(self, line: str | None) -> str:
        """Any line like those of `lines`, as it could be written."""
        if line is None:
            return GAP
        return self._speller.write(between(line.split(self.wildcard), ANYTHING))

    def is_gap(self, entry: int | str) -> bool:
        return isinstance(entry, int) and self.lines[entry] is None

    def parts(self, index: int) -> list[Part]:
        """Of the written line that one of `lines` comes from."""
        return self._speller.parse(self._written[self._owners[index]])

    def written(self, entries: Sequence[int | str]) -> Iterator[str]:
        """Each index of `lines` as it was written. Text is passed on."""
        sizes = {owner: len(list(run)) for owner, run in itertools.groupby(self._owners)}

        def owner_of(entry: int | str) -> int | None:
            return self._owners[entry] if isinstance(entry, int) else None

        for owner, group in itertools.groupby(entries, owner_of):
            run = list(group)
            if owner is not None and len(run) == sizes[owner]:
                yield self._written[owner]
            else:
                yield from (e if isinstance(e, str) else self.spelled(self.lines[e]) for e in run)


def _unused(text: str) -> str:
    if (usual := chr(_FIRST_NONCHARACTER)) not in text:
        return usual
    used = set(text)
    return next(c for c in map(chr, itertools.count(_FIRST_NONCHARACTER)) if c not in used)
