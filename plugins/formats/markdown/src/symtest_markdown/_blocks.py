"""The fenced blocks of a page, as CommonMark finds them, and what their info strings ask."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from symtest import Location, SymtestError
from symtest_documents import nearest
from symtest_transcripts import Page

MAX_DEPTH = 50
_WORD = re.compile(r"""(?:[^\s,{}"']|"[^"]*"|'[^']*')+""")
"""`console,skip` and `{.console skip}` have two, and `file="a b"` is one."""
_CONSOLE_FENCE = re.compile(r"^[\s>]*(```|~~~)[`~]*\s*console\b(?!.*\bskip\b)", re.I | re.M)
Warn = Callable[[str, Location], None]


class Block(NamedTuple):
    row: int
    """Of its opening fence."""
    fence: str
    margin: str
    """What starts each of its lines, within a list or a quotation."""
    lines: list[str]
    file: str | None
    """None for a console block."""


def blocks(page: Page, warn: Warn) -> Iterator[Block]:
    """Those that take part in the test."""
    for row, line in enumerate(page.lines):
        if "\r" in line:
            raise SymtestError("a line ends in CR alone; use LF or CRLF", page.place(row))
        if re.search("[\0\ud800-\udfff]", line):
            raise SymtestError("not UTF-8 text; save the file as UTF-8", page.place(row))
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2}).disable("inline")
    for token in parser.parse("".join(f"{line}\n" for line in page.lines)):
        row = token.map[0] if token.map else 0
        if token.level > MAX_DEPTH:
            raise SymtestError(f"this is nested more than {MAX_DEPTH} deep", page.place(row))
        if token.type == "fence":
            if block := _block(token, page, warn):
                yield block
        elif token.type == "html_block" and (found := _CONSOLE_FENCE.search(token.content)):
            place = page.place(row + token.content.count("\n", 0, found.start(1)))
            if not token.content.lstrip().startswith("<!--"):
                warn("this is part of the HTML above, and does not run; add an empty line", place)


def _block(token: Token, page: Page, warn: Warn) -> Block | None:
    assert token.map
    row, end = token.map
    place, lines = page.place(row), token.content.split("\n")[:-1]
    if end - row - 2 != len(lines):
        raise SymtestError(f"this block is never closed by {token.markup}", place)
    words = _WORD.findall(token.info)
    folded = [word.lower().lstrip(".") for word in words]
    if "skip" in folded:
        return None
    names = [word[5:] for word in words if word.lower().startswith("file=")]
    if not names and folded[:1] != ["console"]:
        if folded and nearest(folded[0], ["console"]) and any(x.startswith("$ ") for x in lines):
            warn(f"a {words[0]!r} block does not run; did you mean 'console'?", place)
        elif len(token.markup) == 3 and not words and _CONSOLE_FENCE.search(token.content):
            warn(
                "this block holds a console block, which does not run; is it a stray fence?", place
            )
        return None
    opening = page.lines[row]
    margin = re.sub(r"[^>\t]", " ", opening[: opening.index(token.markup)])
    file = re.sub(r"""^(["'])(.*)\1$""", r"\2", names[0]) if names else None
    return Block(row, token.markup, re.sub(r">$", "> ", margin), lines, file)
