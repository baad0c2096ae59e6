"""Keeping the wildcards and variables of a line that has changed elsewhere.

`pid [..] sold 3` against `pid 41 sold 4` gives `pid [..] sold 4`. A wildcard stays only if the
words on both sides of it do, so that it never grows over the change.
"""

import re
from collections.abc import Sequence

from ._spelling import Hole, Part

_MOST_PARTS = 201
_TELLING_LENGTH = 4
"""A shorter value could turn up by chance."""
_FIRST_WORD = re.compile(r"\W*[^\W\d]*")


def salvaged(parts: Sequence[Part], line: str) -> list[Part]:
    """Parts that match the line."""
    kept: list[Part] = []
    position, is_in_step = 0, True
    for index in range(1, len(parts) if len(parts) <= _MOST_PARTS else 0, 2):
        before, hole, after = parts[index - 1 : index + 2]
        assert isinstance(before, str) and isinstance(hole, Hole) and isinstance(after, str)
        if is_in_step and line.startswith(before, position):
            start: int | None = position + len(before)
        else:
            start = _behind_last_word(before, line, position)
        if hole.value is None:
            span = _of_wildcard(start, after, line, is_last=index + 2 == len(parts))
        else:
            span = _of_value(start, hole.value, after, line, position)
        is_in_step = span is not None
        if span:
            kept += line[position : span[0]], hole
            position = span[1]
    return [*kept, line[position:]]


def _first_word(text: str) -> str:
    """With the punctuation before it. A number is what is most likely to have changed."""
    return found[0] if (found := _FIRST_WORD.match(text)) else ""


def _behind_last_word(before: str, line: str, position: int) -> int | None:
    word = _first_word(before[::-1])[::-1]
    if word.strip() and line.count(word, position) == 1:
        return line.find(word, position) + len(word)
    return None


def _of_wildcard(
    start: int | None, after: str, line: str, *, is_last: bool
) -> tuple[int, int] | None:
    if start is None:
        return None
    furthest = start + len(line[start:].partition("\r")[0])
    if not after:
        return (start, furthest) if is_last else None
    ends = (line.find(text, start) for text in (after, _first_word(after)) if text)
    return next(((start, end) for end in ends if 0 <= end <= furthest), None)


def _of_value(
    start: int | None, value: str, after: str, line: str, position: int
) -> tuple[int, int] | None:
    if start is None and len(value) >= _TELLING_LENGTH and line.count(value, position) == 1:
        start = line.find(value, position)
    if start is None or not line.startswith(value, start):
        return None
    following = line[(end := start + len(value)) : end + 1]
    return (start, end) if following == after[:1] or not following.isalnum() else None
