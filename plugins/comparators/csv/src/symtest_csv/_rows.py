"""Reading one file: as blocks of lines while each line is a row, and as rows after that."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from symtest import Location, SymtestError
from symtest_documents import display

from ._limits import MAX_CELL

Row = list[str]


class Dialect(NamedTuple):
    delimiter: str
    quote: str
    """Empty if a quote is plain text."""
    decimal: str

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
        if not self.quote:
            return csv.reader(lines, delimiter=self.delimiter, quoting=csv.QUOTE_NONE, strict=True)
        return csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote, strict=True)

    def has_a_row_per_line(self, text: str) -> bool:
        """Whether each line is surely a valid row."""
        if len(text) > MAX_CELL:
            return False
        if not self.quote or self.quote not in text:
            return True
        quote, gap = re.escape(self.quote), re.escape(self.delimiter)
        # The cell "5"" pipe" is two such pairs; 5" pipe has none.
        pair = rf"""(?x)
            {quote} (?<![^{gap}\n{quote}]{quote})    # opens a cell, or follows a pair
            [^{quote}\n]*
            {quote} (?![^{gap}\n{quote}])            # closes the cell, or another pair follows
        """
        return 2 * re.subn(pair, "", text)[1] == text.count(self.quote)


class Source:
    def __init__(
        self, path: Path, file: TextIO, dialect: Dialect, undecodable: SymtestError
    ) -> None:
        self.path = path
        self.dialect = dialect
        self._file = file
        self._undecodable = undecodable

    def lines(self, *, count: int | None = None, characters: int = -1) -> list[str]:
        try:
            if count is None:
                return self._file.readlines(characters)
            return list(itertools.islice(self._file, count))
        except UnicodeError:
            raise self._undecodable from None

    def rows(self, unread: list[str], before: int) -> Iterator[Row]:
        """All the rest, starting with lines that were taken but not used."""
        row = before
        try:
            for cells in self.dialect.rows(itertools.chain(unread, self._file)):
                row += 1
                yield cells
        except UnicodeError:
            raise self._undecodable from None
        except csv.Error as error:
            message = f"row {row + 1} is not valid CSV: {error}"
            if self.dialect.delimiter == "," and "expected after" in message:
                message += "; if the file is separated by semicolons, set delimiter to ';'"
            raise SymtestError(message, Location(display(self.path))) from None


def is_empty(row: Row) -> bool:
    return not "".join(row).strip()
