"""Bytes into text that is never cut inside a character or an escape sequence (ECMA-48)."""

import codecs
import re

ESCAPE = re.compile(
    r"""\x1b (?:
        \[ [ -?]* [@-~]?                    # a control sequence, such as ESC [ 1;31 m
      | [\]PX^_] [^\x07\x18\x1a\x1b\n]*     # a string, such as a title, up to its terminator
      | [ -/]* [0-~]?                       # any other, such as ESC ( B
    )""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(r"\x1b(?:\[[ -?]*|[\]PX^_][^\x07\x18\x1a\x1b\n]*|[ -/]*)")
_LONGEST_SEQUENCE = 1024
"""What follows in a longer one, such as a picture, means nothing to text."""


class Decoder:
    """For one stream of UTF-8. A byte that is not valid becomes U+FFFD."""

    def __init__(self) -> None:
        self._characters = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""

    def decode(self, data: bytes, *, last: bool = False) -> str:
        text = self._unfinished + self._characters.decode(data, last)
        start = text.rfind("\x1b")
        if start < 0 or not _UNFINISHED.fullmatch(text, start):
            start = len(text)
        self._unfinished = text[start : start + _LONGEST_SEQUENCE]
        return text[:start]
