"""Taking out of a document what `ignore` selects. Unlike the rest, this holds it whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from lxml import etree

from symtest import SymtestError

from ._events import GAP, WHITE_SPACE
from ._parsing import Chunks, naming, new_parser


class Pruned(NamedTuple):
    document: bytes
    used: set[str]
    """The XPaths that selected something."""
    is_emptied: bool
    """The root had content, and only its name is left."""


def without(chunks: Chunks, name: str, paths: Sequence[str]) -> Pruned:
    parser = new_parser(etree.XMLPullParser, events=("start-ns",), remove_comments=True)
    with naming(name):
        for chunk in chunks:
            parser.feed(chunk)
        root = parser.close()
    prefixes = {prefix: uri for _, (prefix, uri) in parser.read_events() if prefix}
    selections = {path: _select(root, path, prefixes) for path in paths}
    had_content = _has_content(root)
    for nodes in selections.values():
        for node in nodes:
            _remove(node)
    # With no DOCTYPE, which would put back an ignored attribute that has a default.
    parts = [*reversed([*root.itersiblings(preceding=True)]), root, *root.itersiblings()]
    return Pruned(
        b"".join(map(etree.tostring, parts)),
        {path for path, nodes in selections.items() if nodes},
        had_content and not (root.attrib or _has_content(root)),
    )


def _select(root: Any, path: str, prefixes: dict[str, str]) -> list[Any]:
    try:
        selected = root.xpath(path, namespaces=prefixes)
    except etree.XPathError as error:
        raise SymtestError(f"ignore {path!r}: {error}") from None
    # A namespace comes as a tuple.
    if not isinstance(selected, list) or root in selected or tuple in map(type, selected):
        raise SymtestError(f"ignore {path!r} must select nodes below the root")
    return selected


def _has_content(root: Any) -> bool:
    texts = [root.text, *(child.tail for child in root)]
    return any(text and text.strip(WHITE_SPACE) for text in texts) or any(
        getattr(child, "target", None) != GAP for child in root
    )


def _remove(node: Any) -> None:
    parent = node.getparent()
    if isinstance(node, str):
        if attribute := getattr(node, "attrname", None):
            parent.attrib.pop(attribute, None)
        else:
            setattr(parent, "tail" if getattr(node, "is_tail", False) else "text", None)
    elif node.tag is etree.ProcessingInstruction:
        node.target, node.text = GAP, ""
    elif parent is not None:
        # The gap keeps the positions of its siblings true.
        gap = etree.ProcessingInstruction(GAP, "element")
        gap.tail = node.tail
        parent.replace(node, gap)
