"""What a program printed, as lines of plain text. How it was split into reads changes nothing."""

import re
from collections.abc import Iterable, Iterator

from ._escapes import ESCAPE, Decoder

_CONTROLS = re.compile(r"[\x00-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f]+")
_OVERSTRIKE = re.compile(r"([^\r\n\x08])(?:\x08\1)+")
_LINE_END = re.compile(r"\n\r*|\r+\n?\r*")


class Characters:
    """Leaves out escape sequences and control characters, except tab, CR and LF."""

    def __init__(self) -> None:
        self._decoder = Decoder()
        self._tail = "\n"
        """The latest character, and the backspaces after it."""

    def convert(self, data: bytes, *, last: bool = False) -> str:
        decoded = self._decoder.decode(data, last=last)
        text = self._tail + _CONTROLS.sub("", ESCAPE.sub("", decoded))
        self._tail = text[len(text.rstrip("\b")) - 1 :][:3]
        if "\b" in text:
            # Pagers and line editors step back and print the same character again.
            text = _OVERSTRIKE.sub(r"\1", text).replace("\b", "")
        return text[1:]


class LineEnds:
    """CRLF becomes LF. So does a lone CR after text, as between the states of a progress bar."""

    def __init__(self) -> None:
        self._tail = "\n"
        """Stands for how the text so far has ended: LF, `x`, or `x` and CR."""

    def convert(self, more: str) -> str:
        known, text = len(self._tail), self._tail + more
        if text.rstrip("\r").endswith("\n"):
            self._tail = "\n"
        else:
            self._tail = "x\r" if text.endswith("\r") else "x"
        text = text.replace("\r\n", "\n")
        return (_LINE_END.sub("\n", text) if "\r" in text else text)[known:]


def plain_text(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text as `Reader.expect` sees it, but with any echo."""
    characters, line_ends = Characters(), LineEnds()
    for block in blocks:
        yield line_ends.convert(characters.convert(block))
    yield line_ends.convert(characters.convert(b"", last=True))
