"""Users' regular expressions, for reading on through a text from match to match."""

from __future__ import annotations

import re

from symtest import Context

from ._regex import Regex

_GLOBAL_FLAGS = r"\A(?:\s*\(\?[aiLmsux]+\))*"
"""Such as `(?i)`, which may stand only at the start of a pattern."""


class Scanner(Regex):
    """A Regex that says where it matched."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        super().__init__(pattern, flags)
        flags = self._compiled.flags
        body = re.sub(_GLOBAL_FLAGS, "", pattern)
        comment_end = "\n" if flags & re.VERBOSE else ""
        self._past_the_first = Regex(rf"(?!\A)(?:{body}{comment_end})", flags)

    def span(self, text: str, context: Context, before: str = "") -> tuple[int, int] | None:
        """Of the first match. `before` is the character before the text, for `^` and `\\b`."""
        regex = self._past_the_first if before else self
        if (spans := regex._on_text("search", before + text, context)) is None:
            return None
        return spans[0][0] - len(before), spans[0][1] - len(before)
