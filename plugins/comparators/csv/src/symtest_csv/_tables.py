"""What a fast reader makes of a block of lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ._rows import Dialect

Floats = NDArray[np.float64]


class Table(Protocol):
    """Columns of one type each. Empty lines are left out."""

    @classmethod
    def read(
        cls, text: str, lines: list[str], numeric: Sequence[bool], dialect: Dialect
    ) -> Self | None:
        """Read a block, given both whole and as lines. `numeric` has an entry for each column.

        Returns None if a row has another width, or if a numeric column may hold a cell that the
        plain way takes for text.
        """

    def __len__(self) -> int: ...

    def numbers(self, column: int) -> Floats: ...

    def texts(self, column: int) -> list[str]: ...

    def has_same_texts(self, other: Self, column: int) -> bool: ...
