"""Filters that choose, order and rewrite lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symtest import Context, Filter, SymtestError
from symtest_comparing import Sorter
from symtest_deadlines import Regex

_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
"""Unicode's white space. Python's own also has the separators of fields and records, 1C to 1F."""


class Trim(Filter):
    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return (line.strip(_SPACE) for line in lines)


class Sort(Sorter):
    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return sorted(lines)


class Unique(Filter):
    """The first of each line, wherever its repeats stand."""

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return dict.fromkeys(lines)


@dataclass(frozen=True)
class _ByRegex(Filter):
    pattern: str

    def __post_init__(self) -> None:
        try:
            Regex(self.pattern).check_replacement(getattr(self, "replacement", ""))
        except re.error as error:
            raise SymtestError(f"invalid regex or replacement: {error}") from None


@dataclass(frozen=True)
class Replace(_ByRegex):
    replacement: str = ""

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return Regex(self.pattern).substitute(lines, self.replacement, context)


class Drop(_ByRegex):
    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return Regex(self.pattern).select(lines, context, keep=False)


class Keep(_ByRegex):
    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        return Regex(self.pattern).select(lines, context)


@dataclass(frozen=True)
class Columns(Filter):
    """Keeps fields such as `1,3-5,7-`, split at white space or at the separator."""

    fields: str
    separator: str | None = None

    def __post_init__(self) -> None:
        list(self._cuts())
        if self.separator == "":
            raise SymtestError("the separator is empty")

    def _cuts(self) -> Iterator[slice]:
        for part in self.fields.split(","):
            match = re.fullmatch(r"([1-9][0-9]{0,8})(-([1-9][0-9]{0,8})?)?", part.strip())
            if not match or int(match[3] or match[1]) < int(match[1]):
                raise SymtestError(f"{self.fields!r} is not a list of fields like 1,3-5")
            yield slice(int(match[1]) - 1, None if match[2] == "-" else int(match[3] or match[1]))

    def apply(self, lines: Iterable[str], context: Context) -> Iterator[str]:
        cuts = list(self._cuts())
        most = 0
        for line in lines:
            cells = line.split(self.separator)
            if any(cells):
                most = max(most, len(cells))
            yield (self.separator or " ").join(cell for cut in cuts for cell in cells[cut])
        if most and all(cut.start >= most for cut in cuts):
            where = "white space" if self.separator is None else repr(self.separator)
            raise SymtestError(
                f"the filter `columns {self.fields}` selects nothing:"
                f" split at {where}, no line has more than {most} field(s)"
            )
