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
_CONSOLE_FENCE = re.compile(r"[\s>]*(```+|~~~+)\s*console\b(?!.*\bskip\b)", re.IGNORECASE)
_NAMESAKES = ("shell-session", "shellsession", "sh-session")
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
    lines = [line.removesuffix("\r") for line in page.lines]
    for row, line in enumerate(lines):
        if "\r" in line:
            raise SymtestError("a line ends in CR alone; use LF or CRLF", page.place(row))
        if re.search("[\0\ud800-\udfff]", line):
            raise SymtestError("not UTF-8 text; save the file as UTF-8", page.place(row))
    unexplained = {row: m[1] for row, line in enumerate(lines) if (m := _CONSOLE_FENCE.match(line))}
    # The parser counts a list and its item as two levels, and drops in silence what is too deep.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH + 4}).disable("inline")
    depth = 0
    for token in parser.parse("".join(f"{line}\n" for line in lines)):
        rows = range(*token.map or (0, 0))
        if token.tag in ("li", "blockquote"):
            depth += token.nesting
        if depth > MAX_DEPTH:
            raise SymtestError(f"this is nested more than {MAX_DEPTH} deep", page.place(rows.start))
        if token.type == "fence" and (block := _block(token, page, warn)):
            yield block
        for row in rows if token.type in ("fence", "html_block") else ():
            if row in unexplained and _accounts_for(token, row, unexplained[row]):
                del unexplained[row]
    for row in unexplained:
        causes = "is indented, or part of the HTML or the unclosed block above"
        warn(
            f"this block does not run, since it {causes}; mend that, or add `skip`", page.place(row)
        )


def _accounts_for(token: Token, row: int, fence: str) -> bool:
    """Whether a console fence within it is its own, commented out, or shown as an example."""
    if token.type == "html_block":
        return token.content.lstrip().startswith("<!--") and "-->" in token.content
    return bool(token.map and row == token.map[0]) or fence != token.markup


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
        is_near = folded and (folded[0] in _NAMESAKES or nearest(folded[0], ["console"]))
        if is_near and any(line.startswith("$ ") for line in lines):
            warn(f"a {words[0]!r} block does not run; write `console`, or add `skip`", place)
        return None
    opening = page.lines[row]
    margin = re.sub(r"[^>\t]", " ", opening[: opening.index(token.markup)])
    file = re.sub(r"""^(["'])(.*)\1$""", r"\2", names[0]) if names else None
    return Block(row, token.markup, re.sub(r">$", "> ", margin), lines, file)
