"""A line's words. Single quotes join and protect text, and `#` starts a comment."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from symtest import SymtestError

Values = Callable[[str], str]
_MAX_WORD = 1 << 24
_TOKEN = re.compile(
    r"""
      (?P<space> [ \t\r]+ )
    | (?P<comment> \# .* )
    | ' (?P<quoted> [^']* (?: '' [^']* )* ) '(?!')    # 'it''s'
    | (?P<bare> [^ \t\r\#']+ )
    | (?P<unclosed> ' )
    """,
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(
    r"""
      \$\{ ([^}]*) \}           # ${WORK}, ${/} or ${name@R}
    | \$ ([*\#$@!?0-9-])        # one character, as in a shell
    | \$ ([A-Za-z_]\w*)
    | \$\{                      # never closed, and dropped
    """,
    re.VERBOSE | re.ASCII,
)


class Piece(NamedTuple):
    text: str
    is_quoted: bool


Word = tuple[Piece, ...]


def split(line: str) -> tuple[Word, ...]:
    words: list[list[Piece]] = [[]]
    for token in _TOKEN.finditer(line):
        if token["unclosed"]:
            raise SymtestError("a quote is never closed")
        if token["space"]:
            words.append([])
        elif token["bare"]:
            words[-1].append(Piece(token["bare"], is_quoted=False))
        elif token["quoted"] is not None:
            words[-1].append(Piece(token["quoted"].replace("''", "'"), is_quoted=True))
    return tuple(tuple(word) for word in words if word)


def filled(words: Sequence[Word], values: Values) -> list[str]:
    """A value never splits its word."""
    texts = [
        "".join(text if is_quoted else expand(text, values) for text, is_quoted in word)
        for word in words
    ]
    if any(len(text) > _MAX_WORD for text in texts):
        raise SymtestError(f"a word has over {_MAX_WORD:,} characters, with its variables")
    return texts


def expand(text: str, values: Values) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[match.lastindex] if match.lastindex else ""
        if name.endswith("@R"):
            return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", values(name.removesuffix("@R")))
        return values(name) if name else ""

    return _VARIABLE.sub(value, text) if "$" in text else text
