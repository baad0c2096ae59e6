"""A terminal's colour codes, as styles. Other escape codes stay in the text, spelt out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from ._tags import tag

if TYPE_CHECKING:
    from rich.style import Style

# Programs send "erase to the end of the line" and "the usual character set" with their colours.
CODE = re.compile(r"(\x1b\[[0-9;:]{0,60}m|\x1b\[0?K|\x1b\(B)")


class Run(NamedTuple):
    text: str
    style: Style | None = None

    def drawn(self) -> Markup | str:
        if not (style := self.style):
            return self.text
        colours = {"ink": style.color, "paper": style.bgcolor}
        given = {name: each for name, each in colours.items() if each and not each.is_default}
        effects = ("bold", "dim", "italic", "underline", "strike", "reverse")
        classes = [*given, *(name for name in effects if getattr(style, name))]
        values = ";".join(f"--{name}:{each.get_truecolor().hex}" for name, each in given.items())
        return tag(".".join(["span", *classes]), self.text, style=values or None)


def runs(text: str) -> Iterator[Run]:
    if "\x1b" not in text:
        yield Run(text)
        return
    from rich.ansi import AnsiDecoder

    decoder = AnsiDecoder()
    for index, part in enumerate(CODE.split(text)):
        if index % 2:
            decoder.decode_line(part.replace("[m", "[0m"))
        elif part:
            yield Run(part, decoder.style)


def coloured(text: str) -> list[Markup | str]:
    return [run.drawn() for run in runs(text.replace("\r\n", "\n"))]


def uncoloured(text: str) -> str:
    return CODE.sub("", text)
