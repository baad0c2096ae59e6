"""How MATLAB's values become fields, whichever version stored them.

`s/x` is a member of a struct, `c{3}` a cell, and `s(2)/x` a member in an array of structs. Cells
and structs count from 1 in MATLAB's order. Each also has a field that says what it is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symtest import SymtestError
from symtest_fields import Field

MAX_DEPTH = 100


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise SymtestError(f"its cells and structs nest more than {MAX_DEPTH} deep")


def fact(name: str, value: str) -> Field:
    return Field(name, np.array(value, object), is_exact=True)


def container(name: str, kind: str, shape: Sequence[int]) -> Field:
    return fact(name, f"{'x'.join(map(str, shape))} {kind}")


def cell_name(name: str, index: int) -> str:
    return f"{name}{{{index + 1}}}"


def member_name(name: str, member: str, index: int, count: int) -> str:
    return f"{name}/{member}" if count == 1 else f"{name}({index + 1})/{member}"


def text(name: str, rows: Sequence[str]) -> Field:
    return fact(name, "\n".join(rows))


def sparse(name: str, shape: Sequence[int], values: Any, rows: Any, starts: Any) -> Iterator[Field]:
    """Compressed by column. The same entries must be stored on both sides."""
    yield container(name, "sparse", shape)
    columns = np.repeat(np.arange(len(starts) - 1), np.diff(starts).astype(np.int64))
    places = np.stack([np.asarray(rows, np.int64)[: len(columns)], columns], axis=1)
    yield Field(f"{name}/places", places, is_exact=True)
    yield Field(f"{name}/values", np.asarray(values)[: len(columns)])
