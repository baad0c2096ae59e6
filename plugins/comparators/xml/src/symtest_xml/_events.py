"""An XML document as a stream of tags, each with the text that came before it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from symtest import Location, SymtestError

from ._parsing import naming, new_parser
from ._prefixes import XSI_TYPE, Prefixes

MAX_DEPTH = 200
GAP = "symtest-ignored"
"""The processing instruction that stands where a node was ignored."""
WHITE_SPACE = " \t\r\n"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PREFORMATTED = {
    f"{namespace}{name}"
    for namespace in ("", "{http://www.w3.org/1999/xhtml}")
    for name in ("pre", "textarea")
}


class Tag(NamedTuple):
    before: str
    """Without the white space at its ends, unless that is preserved."""
    spaced: bool | None
    """Whether a space parts that text from the text before it. None if layout may be all it is."""
    instructions: list[str] | None
    """The processing instructions since the last tag."""
    namespaces: Mapping[str, Mapping[str, str]] | None
    """The prefixes in each attribute's value, and under "" those in the text."""
    name: str | None = None
    """None for a closing tag, and for the end of the document."""
    attributes: Mapping[str, str] = {}
    place: int = 0
    """Among its parent's children."""


@dataclass(slots=True)
class _Open:
    """An element that has not closed yet."""

    declared: Mapping[str, str]
    preserves_space: bool
    children: int = 0
    has_text: bool = False


class _Collector:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tags: list[Tag] = []
        self._text: list[str] = []
        self.data = self._text.append
        self._instructions: list[str] | None = None
        self._prefixes = Prefixes()
        self._open = [_Open({}, preserves_space=False)]
        # What has come since the last text that was not blank:
        self._outermost = 0
        self._padded = self._lone_space = self._indented = False

    def start(self, tag: str, attributes: dict[str, str], declared: Mapping[str, str]) -> None:
        parent = self._open[-1]
        text, spaced = self._take_text() if self._text else ("", None)
        namespaces = {"": self._prefixes.used_in(text)} if ":" in text else None
        preserves_space = parent.preserves_space or tag in _PREFORMATTED
        if declared:
            self._prefixes.enter(declared)
        if attributes:
            if _XML_SPACE in attributes:
                preserves_space = attributes[_XML_SPACE] == "preserve"
            for name, value in attributes.items():
                if name == XSI_TYPE:
                    attributes[name] = self._prefixes.resolved(value)
                elif ":" in value:
                    namespaces = namespaces or {}
                    namespaces[name] = self._prefixes.used_in(value)
        self.tags.append(
            Tag(text, spaced, self._instructions, namespaces, tag, attributes, parent.children)
        )
        self._instructions = None
        parent.children += 1
        self._open.append(_Open(declared, preserves_space))
        if len(self._open) > MAX_DEPTH + 1:
            raise SymtestError(f"XML nested more than {MAX_DEPTH} levels deep", Location(self.name))

    def end(self, _tag: str) -> None:
        text, spaced = self._take_text() if self._text else ("", None)
        namespaces = {"": self._prefixes.used_in(text)} if ":" in text else None
        self.tags.append(Tag(text, spaced, self._instructions, namespaces))
        self._instructions = None
        if declared := self._open.pop().declared:
            self._prefixes.leave(declared)
        if self._outermost == len(self._open):
            self._outermost -= 1

    def pi(self, target: str, data: str | None) -> None:
        if target != GAP:
            self._instructions = self._instructions or []
            self._instructions.append(f"<?{target} {data or ''}".rstrip(WHITE_SPACE) + "?>")
        elif data:
            self._open[-1].children += 1

    def close(self) -> None:
        self.tags.append(Tag("", None, self._instructions, None))

    def _take_text(self) -> tuple[str, bool | None]:
        written, element = "".join(self._text), self._open[-1]
        self._text.clear()
        text = written if element.preserves_space else written.strip(WHITE_SPACE)
        if not text:
            if "\n" in written:
                self._indented = True
            elif written:
                self._lone_space = True
            return "", None
        element.has_text = True
        padded = self._padded or written[0] != text[0]
        # Padding parts words in `now <b>here</b>`, but only lines up `<x> 1</x><y> 2</y>`.
        spaced: bool | None
        if not self._outermost:
            spaced = None  # It is the first text.
        elif self._lone_space or (padded and self._open[self._outermost].has_text):
            spaced = True
        else:
            spaced = None if padded or self._indented else False
        self._outermost = len(self._open) - 1
        self._padded = written[-1] != text[-1]
        self._lone_space = self._indented = False
        return text, spaced


def tags(chunks: Iterable[bytes | str], name: str) -> Iterator[Tag]:
    collector = _Collector(name)
    parser = new_parser(etree.XMLParser, target=collector)
    with naming(name):
        for chunk in chunks:
            parser.feed(chunk)
            yield from collector.tags
            collector.tags.clear()
        parser.close()
        # With a target, lxml lets some errors pass, such as an undeclared prefix or entity.
        for error in parser.feed_error_log.filter_from_errors():
            raise SymtestError(f"invalid XML: {error.message}", Location(name, error.line))
    yield from collector.tags
