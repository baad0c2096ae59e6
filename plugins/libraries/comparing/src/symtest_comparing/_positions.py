"""After filters, a difference is still reported at its line in the file."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Comparison, Context, Difference

from ._chain import Chain, open_lines

if TYPE_CHECKING:
    from ._request import Request

_TRACED_BYTES = 64 * 2**20
_POSITION = re.compile(r"(?:^|(?<=\bat )|(?<=\()|(?<=, )|(?<=^  ))(line|row) (\d+)", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+),(\d+) \+(\d+),(\d+) @@$", re.MULTILINE)


def in_the_originals(found: Comparison, request: Request, context: Context) -> Comparison:
    old, new = (_trace(path, request, context) for path in (request.baseline, request.actual))
    if old is None or new is None:
        note = "positions count the lines that the filters leave"
        return replace(found, summary=f"{found.summary}\n{note}".lstrip())

    def moved(text: str, numbers: Sequence[int]) -> str:
        return _POSITION.sub(lambda match: f"{match[1]} {_at(numbers, int(match[2]))}", text)

    def difference(each: Difference) -> Difference:
        return each._replace(position=moved(each.position, new if each.kind == "extra" else old))

    def hunk(match: re.Match[str]) -> str:
        return f"@@ -{_at(old, int(match[1]))},{match[2]} +{_at(new, int(match[3]))},{match[4]} @@"

    return replace(
        found,
        differences=tuple(map(difference, found.differences)),
        summary=moved(found.summary, old),
        diff=_HUNK.sub(hunk, found.diff),
    )


def warn_of_moved_ranges(request: Request, context: Context) -> None:
    """A range counts what the filters leave, which a reader would not expect if that has moved."""
    first, last, *columns = (
        getattr(request.comparator, key, None)
        for key in ("start_line", "end_line", "start_column", "end_column")
    )
    lines_moved = False
    if first or last:
        numbers = _trace(request.actual, request, context)
        meant = range(first or 1, last + 1 if last else sys.maxsize)
        lines_moved = numbers is None or any(
            (place in meant) != (number in meant) for place, number in enumerate(numbers, 1)
        )
    # The columns of a table are its fields, which no mask moves.
    if lines_moved or (any(columns) and not hasattr(request.comparator, "delimiter")):
        context.warn(
            "the range counts what the filters leave, not the file's own lines and columns;"
            " select with `drop` or `replace` instead"
        )


def _at(numbers: Sequence[int], line: int) -> int:
    return numbers[line - 1] if 0 < line <= len(numbers) else line


def _trace(path: Path, request: Request, context: Context) -> Sequence[int] | None:
    """For each line that comes out of the filters, its number in the file."""
    if path.stat().st_size > _TRACED_BYTES:
        return None
    with open_lines(path, request.encoding, exact=request.filters.exact) as file:
        lines = [line.removesuffix("\n") for line in file]
    numbers: Sequence[int] = range(1, len(lines) + 1)
    for use in request.filters.uses:
        filtered = list(Chain((use,)).lines(lines, context))
        if (kept := origins(lines, filtered)) is None:
            return None
        lines, numbers = filtered, [numbers[index] for index in kept]
    return numbers


def origins(before: list[str], after: list[str]) -> Sequence[int] | None:
    """A filter chooses and orders lines, or rewrites each. One that does both loses them."""
    if before == after:
        return range(len(after))
    places: dict[str, list[int]] = {}
    for index in reversed(range(len(before))):
        places.setdefault(before[index], []).append(index)
    kept = [places[line].pop() for line in after if places.get(line)]
    if len(kept) == len(after):
        return kept
    return range(len(after)) if len(before) == len(after) else None
