"""Users' text must not drive a terminal, and a difference must not hide in white space."""

from __future__ import annotations

import re

from symtest_masking import Secrets

_PICTURES = {"\t": "→", "\r": "␍", "\n": "␊", "\x1b": "␛", "\0": "␀"}


def printable(text: str) -> str:
    """One line of text, with every character that has no shape of its own spelt out."""
    if text.isprintable():
        return text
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
