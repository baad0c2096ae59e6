"""The options under which several results of one test would match."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symtest import SymtestError
from symtest_comparing.noise import as_numbers, field_tolerance, is_rounding, rounding_tolerance

from ._rows import Row


def cure(tables: Sequence[list[Row]]) -> dict[str, Any] | None:
    """None unless each column that varies can be cured as a whole."""
    if not all(tables):
        raise SymtestError("the file is sometimes empty")
    first, header = tables[0], tables[0][0]
    shapes = {(len(table), *{*map(len, table)}) for table in tables}
    if shapes != {(len(first), len(header))} or any(table[0] != header for table in tables):
        return None
    if all(sorted(table) == sorted(first) for table in tables):
        return _by_key(first)
    options: dict[str, Any] = {}
    for column, name in enumerate(header):
        cells = [[row[column] for row in rows] for rows in zip(*tables, strict=True)][1:]
        varying = [as_numbers(values) for values in cells if len(set(values)) > 1]
        if not varying:
            continue
        by_scale = field_tolerance(list(map(as_numbers, cells)))
        if by_scale and not all(map(rounding_tolerance, varying)):
            options.setdefault("tolerances", {})[name] = by_scale
            continue
        limits: dict[str, float] = {}
        rounded = [is_rounding(name, values, limits) for values in varying]
        if all(rounded):
            options.setdefault("tolerances", {})[name] = limits
        elif len(varying) == len(cells):
            options.setdefault("ignore", []).append(name)
        else:
            return None
    return None if len(options.get("ignore", ())) == len(header) else options


def _by_key(table: list[Row]) -> dict[str, Any] | None:
    """For rows that come in any order: the first column that tells them all apart."""
    for column, name in enumerate(table[0]):
        if len({row[column] for row in table}) == len(table):
            return {"key_columns": [name]}
    return None
