"""Reading a unified diff back."""

import itertools
import re
from collections.abc import Iterator

_FILE_NAMES = r"(?m)^--- .*\n\+\+\+ .*\n(?=@@)"


def replacements(diff: str) -> Iterator[tuple[list[str], list[str]]]:
    """For each run of changed lines, those that were removed and those that were added."""
    lines = re.sub(_FILE_NAMES, "", diff).split("\n")
    for is_changed, run in itertools.groupby(lines, lambda line: line.startswith(("-", "+"))):
        if is_changed:
            changed = list(run)
            old, new = ([line[1:] for line in changed if line[0] == mark] for mark in "-+")
            yield old, new
