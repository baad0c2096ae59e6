"""Users' text must not drive a terminal, and a difference must not hide in white space."""

from __future__ import annotations

import re

from symtest_masking import Secrets

_PICTURES = {"\t": "→", "\r": "␍", "\n": "␊", "\x1b": "␛", "\0": "␀"}
_PICTOGRAPH = r"[\u2190-\u2199\u2600-\u27bf\u2b00-\u2b55\U0001f300-\U0001faff]\ufe0f?"
_EMOJI = rf"""(?x)(
    \U0001f3f4 [\U000e0030-\U000e007a]{{4,6}} \U000e007f    # A region's flag, spelt in tags.
    | {_PICTOGRAPH} (?: \u200d {_PICTOGRAPH} )*             # One picture, or several joined.
)"""
"""Python calls their joiners unprintable, and also the emoji that are newer than itself."""


def printable(text: str) -> str:
    """One line of text, with every character that has no shape of its own spelt out."""
    if text.isprintable():
        return text
    parts = re.split(_EMOJI, text)
    return "".join(part if index % 2 else _spelt_out(part) for index, part in enumerate(parts))


def _spelt_out(text: str) -> str:
    return "".join(
        char
        if char.isprintable()
        else _PICTURES.get(char) or char.encode("unicode_escape").decode()
        for char in text
    )


def visible(line: str) -> str:
    """Like `printable`, and spaces at the end of the line show too."""
    return printable(re.sub(r"(?<! ) +\Z", lambda spaces: "·" * len(spaces[0]), line))


def inert(line: str) -> str:
    """A whole line of printable text, which a CI server must not take for a command."""
    if "::" not in line and "##" not in line:
        return line
    return re.sub(r"^(\s*:)(?=:)|(##)(?=(?:vso|teamcity)?\[)", r"\1\2\\", line)


def error_text(message: str) -> str:
    """An error of any number of lines, as the command line prints it."""
    lines = Secrets.latest().mask(message).split("\n")
    return "\n  ".join(inert(printable(line)) for line in lines)
