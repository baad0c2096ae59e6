"""Reading a unified diff back."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

_FILE_NAMES = r"(?m)^--- .*\n\+\+\+ .*\n(?=@@)"
_MAY_BE_CUT = 1000
_OMISSION = r"""(?mx)
      ^\\\ [\d,]+\ more    # \ 12 more lines that differ
    | \[\.\.\.\]$          # the end of a long line [...]
    | ^.\[column\          # -[column 301] the rest of a long line
"""


def replacements(diff: str) -> Iterator[tuple[list[str], list[str]]]:
    """For each run of changed lines, those that were removed and those that were added."""
    lines = re.sub(_FILE_NAMES, "", diff).split("\n")
    for is_changed, run in itertools.groupby(lines, lambda line: line.startswith(("-", "+"))):
        if is_changed:
            changed = list(run)
            old, new = ([line[1:] for line in changed if line[0] == mark] for mark in "-+")
            yield old, new


def is_abridged(diff: str) -> bool:
    """Whether a diff leaves out some of what changed."""
    return diff.count("\n") >= _MAY_BE_CUT or bool(re.search(_OMISSION, diff))


_Text = TypeVar("_Text", str, list[str])


def common_start(texts: Sequence[_Text]) -> _Text:
    """What they all begin with. Each is a string or a list of words, and there is at least one."""
    first, last = min(texts), max(texts)
    pairs = enumerate(zip(first, last, strict=False))
    return first[: next((index for index, (a, b) in pairs if a != b), len(first))]
