"""How lxml is set up, so that it reads the document and nothing else."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

from lxml import etree

from symtest import Location, SymtestError

Chunks = Iterator[bytes | str]
_HEAD_STEP = 512


class _NoExternalDtd(etree.Resolver):
    def resolve(self, _url: Any, _public_id: Any, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def new_parser(kind: Any, **options: Any) -> Any:
    # libxml2 itself refuses entities that blow a document up; huge_tree only allows long texts.
    parser = kind(
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,
        attribute_defaults=True,
        **options,
    )
    parser.resolvers.add(_NoExternalDtd())
    return parser


@contextlib.contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise SymtestError(f"invalid XML: {error.msg}", Location(name, error.lineno or 0)) from None


def read_doctype(chunks: Chunks, name: str) -> tuple[str | None, Chunks]:
    """The document type, if it says more than the root's name does; and all the chunks again.

    This takes a parser of its own, since a target that asks lxml for it loses the entities.
    """
    parser, head = new_parser(etree.XMLPullParser, events=("start",)), []
    with naming(name):
        for chunk in chunks:
            head.append(chunk)
            for start in range(0, len(chunk), _HEAD_STEP):
                parser.feed(chunk[start : start + _HEAD_STEP])
                for _, root in parser.read_events():
                    return _doctype(root), itertools.chain(head, chunks)
    return None, iter(head)


def _doctype(root: Any) -> str | None:
    if (dtd := root.getroottree().docinfo.internalDTD) is None:
        return None
    identifiers = [f'"{each}"' for each in (dtd.external_id, dtd.system_url) if each]
    if dtd.name.lower() == "html":  # Even alone, it changes how a browser lays out the page.
        return " ".join(["html", *identifiers])
    local = dtd.name.rpartition(":")[2]
    if identifiers or local != root.tag.rpartition("}")[2]:
        return " ".join([local, *identifiers])
    return None
