"""An XML document as a stream of tags, each with the text that came before it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lxml import etree

from symtest import Location, SymtestError

MAX_DEPTH = 200
_GAP = "symtest-ignored"
# libxml2 itself refuses entities that blow a document up; huge_tree only allows long texts.
_SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "huge_tree": True}


class Tag(NamedTuple):
    before: str
    name: str | None = None
    """None for a closing tag."""
    attributes: Mapping[str, str] = {}
    place: int = 0
    """Among its parent's children."""


class _Collector:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tags: list[Tag] = []
        self._text: list[str] = []
        self._children = [0]
        self.data = self._text.append

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.tags.append(Tag(self._take_text(), tag, attributes, self._children[-1]))
        self._children[-1] += 1
        self._children.append(0)
        if len(self._children) > MAX_DEPTH + 1:
            raise SymtestError(f"XML nested more than {MAX_DEPTH} levels deep", Location(self.name))

    def end(self, _tag: str) -> None:
        self.tags.append(Tag(self._take_text()))
        self._children.pop()

    def pi(self, target: str, _data: str | None) -> None:
        self._children[-1] += target == _GAP

    def close(self) -> None: ...

    def _take_text(self) -> str:
        text = "".join(self._text).strip(" \t\r\n")
        self._text.clear()
        return text


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise SymtestError(f"invalid XML: {error.msg}", Location(name, error.lineno or 0)) from None


def tags(chunks: Iterable[bytes | str], name: str) -> Iterator[Tag]:
    collector = _Collector(name)
    parser: Any = etree.XMLParser(target=collector, **_SAFE)  # type: ignore[arg-type]
    with _naming(name):
        for chunk in chunks:
            parser.feed(chunk)
            yield from collector.tags
            collector.tags.clear()
        parser.close()
        # With a target, lxml lets some errors pass, such as an undeclared prefix or entity.
        for error in parser.feed_error_log.filter_from_errors():
            raise SymtestError(f"invalid XML: {error.message}", Location(name, error.line))
    yield from collector.tags


def without(
    chunks: Iterable[bytes | str], name: str, paths: Sequence[str], used: set[str]
) -> bytes:
    """The document less what the XPaths select. Unlike the rest, this holds it whole."""
    parser: Any = etree.XMLParser(remove_comments=True, **_SAFE)
    with _naming(name):
        for chunk in chunks:
            parser.feed(chunk)
        root = parser.close()
    prefixes = {key: uri for node in root.iter("*") for key, uri in node.nsmap.items() if key}
    nodes = []
    for path in paths:
        try:
            selected = root.xpath(path, namespaces=prefixes)
        except etree.XPathError as error:
            raise SymtestError(f"ignore {path!r}: {error}") from None
        if not isinstance(selected, list) or root in selected:
            raise SymtestError(f"ignore {path!r} must select nodes below the root")
        used.update([path] if selected else [])
        nodes += selected
    for node in nodes:
        _remove(node)
    return etree.tostring(root)


def _remove(node: Any) -> None:
    if (parent := node.getparent()) is None:
        return
    if not isinstance(node, str):
        # The gap keeps the positions of its siblings true.
        gap = etree.ProcessingInstruction(_GAP)
        gap.tail = node.tail
        parent.replace(node, gap)
    elif attribute := getattr(node, "attrname", None):
        parent.attrib.pop(attribute, None)
    else:
        setattr(parent, "tail" if getattr(node, "is_tail", False) else "text", None)
