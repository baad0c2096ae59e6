"""Reading a block without pyarrow."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Any, Self

import fastnumbers
import numpy as np
from numpy.typing import NDArray

from ._rows import Dialect
from ._tables import Floats, Table

# numpy strips any white space from a number, where we allow only spaces and tabs.
_OTHER_WHITE_SPACE = (
    "\v\f\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
    "\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)
_SWAP_POINT = bytes.maketrans(b",.", b".,")


class NumpyTable(Table):
    def __init__(self, rows: NDArray[np.void], dialect: Dialect) -> None:
        self._rows = rows
        self._dialect = dialect

    @classmethod
    def read(
        cls, text: str, lines: list[str], numeric: Sequence[bool], dialect: Dialect
    ) -> Self | None:
        if any(numeric) and _has_other_white_space(text):
            # It does no harm in a column of text, so see where it is.
            as_text = cls.read(text, lines, [False] * len(numeric), dialect)
            if as_text is None or any(
                _has_other_white_space("".join(as_text._column(column)))
                for column, is_numeric in enumerate(numeric)
                if is_numeric
            ):
                return None
        # numpy prints a warning if it finds no row.
        if text.isspace():
            return None
        if dialect.decimal == ",":
            lines = _with_decimal_points(text, dialect).split("\n")
        fields = [
            (str(column), float if is_numeric else object)
            for column, is_numeric in enumerate(numeric)
        ]
        if all(numeric) and dialect.decimal == ".":
            values = _only_numbers(text, lines, len(numeric), dialect.delimiter)
            if values is not None:
                return cls(values.view(fields), dialect)
        try:
            rows = np.loadtxt(
                lines,
                dtype=fields,
                delimiter=_with_decimal_points(dialect.delimiter, dialect),
                quotechar=_with_decimal_points(dialect.quote, dialect) or None,
                comments=None,
                ndmin=1,
                encoding=None,  # Before numpy 2, the default turns text cells into bytes.
            )
        except ValueError:
            return None
        return cls(rows, dialect)

    def __len__(self) -> int:
        return len(self._rows)

    def numbers(self, column: int) -> Floats:
        return self._column(column)

    def texts(self, column: int) -> list[str]:
        # A second swap gives back the text as it was written.
        return [_with_decimal_points(cell, self._dialect) for cell in self._column(column)]

    def has_same_texts(self, other: Self, column: int) -> bool:
        return np.array_equal(self._column(column), other._column(column))

    def _column(self, column: int) -> NDArray[Any]:
        return self._rows[str(column)]


def _only_numbers(text: str, lines: list[str], width: int, delimiter: str) -> Floats | None:
    """The usual table of a solver, which fastnumbers reads in half of numpy's time."""
    if "(" in text or not text.isascii():  # It would take `nan(1)` for a number.
        return None
    if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
        return None
    try:
        values = fastnumbers.try_array(
            text.removesuffix("\n").replace("\n", delimiter).split(delimiter)
        )
    except ValueError:
        return None
    return values


def _has_other_white_space(text: str) -> bool:
    return any(space in text for space in _OTHER_WHITE_SPACE)


def _with_decimal_points(text: str, dialect: Dialect) -> str:
    """numpy knows only the decimal point, so where a comma stands for it the two swap places."""
    if dialect.decimal == ".":
        return text
    # As bytes, since `str.translate` is slow on text that is not ASCII.
    return text.encode().translate(_SWAP_POINT).decode()
