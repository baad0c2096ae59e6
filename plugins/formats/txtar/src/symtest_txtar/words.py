"""The small grammars within a line.

Spaces separate arguments. One that starts with `"` runs to a `"` before a space or the line's end,
and `""` within it is one quote. `$name` and `${name}` are variables, and `$$` is a dollar.
"""

from __future__ import annotations

import os
import re

from symtest import Spelling, SymtestError
from symtest_steps import File, Reading, Text

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
SPELLING = Spelling(
    rf"""(?ax)
      \$\$                                          # one dollar
    | \$ ({NAME})                                   # $name
    | \$\{{ ([A-Za-z_][\w-]* (?:\.[\w.-]+)?) \}}    # ${{name}} or ${{fixture.key}}
    """,
    strict=True,
)
READING = Reading("ends", limit_mib=256)
"""Of every subject and operand."""
_ARGUMENT = re.compile(
    r"""
      " ( (?: "" | [^"]+ | "(?![ ]|\Z) )* ) "?    # "a b", to a quote before a space or the end
    | ( [^ ]+ )                                   # a"b
    """,
    re.VERBOSE,
)
_ESCAPES = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))


def split(line: str) -> list[str]:
    return [bare or quoted.replace('""', '"') for quoted, bare in _ARGUMENT.findall(line)]


def unquoted(line: str) -> list[str]:
    return [bare for _, bare in _ARGUMENT.findall(line) if bare]


def quote(argument: str) -> str:
    """The way to write any one-line argument."""
    text = argument.replace("$", "$$")
    return text if re.fullmatch(r'[^\s"]\S*', text) else '"{}"'.format(text.replace('"', '""'))


def first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = *text.split(None, 1), "", ""
    return word, rest


def unwrap(text: str, quotes: str = "'") -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in quotes else text


def go_string(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code in _ESCAPES:
            return _ESCAPES[code]
        if (
            len(code) == 1
            or not 0 < (number := int(code, 8) if code.isdigit() else int(code[1:], 16)) <= 0x10FFFF
        ):
            raise SymtestError(f"\\{code} is not a valid escape")
        is_byte = code[0] not in "uU" and number > 127
        return chr(0xDC00 + number if is_byte else number).replace("$", "$$")

    if not re.fullmatch(r'"(?:[^"\\]|\\.)*"', text):
        raise SymtestError(f"{text} is not a valid quoted string")
    return re.sub(
        r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.)",
        character,
        text[1:-1],
    )


def operand(text: str, quotes: str = "'") -> File | Text:
    if not text:
        raise SymtestError("an operand is missing; write '' for an empty one")
    word, name = first_word(text)
    if word == "file" and name:
        return File(SPELLING.mark(name))
    return Text(SPELLING.mark(unwrap(text, quotes)))


def normal_path(name: str) -> str:
    """With `/` on every system, as the name of an embedded file has."""
    return os.path.normpath(name).replace(os.sep, "/")
