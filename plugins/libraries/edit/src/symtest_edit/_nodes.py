"""Where each value of a valid document lies in its text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from symtest_documents import without_comments

_JSON_TOKEN = re.compile(r'["\[\]{}]|[^\s\[\]{},:"\ufeff]+')
"""The quote that opens a string, a bracket, or a bare value."""


@dataclass(eq=False)
class Node:
    kind: Literal["scalar", "list", "mapping", "alias"]
    start: int
    end: int
    flow: bool = False
    """Written in brackets."""
    value: str = ""
    children: list[Node] = field(default_factory=list)
    """Of a mapping: keys and values in turn."""

    def get(self, key: str) -> Node | None:
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        return (
            next((value for name, value in pairs if name.value == key), None)
            if self.kind == "mapping"
            else None
        )

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


def json_nodes(text: str) -> Node:
    stack = [Node("list", 0, 0)]
    bare, decoder, position = without_comments(text), json.JSONDecoder(), 0
    while token := _JSON_TOKEN.search(bare, position):
        word, position = token[0], token.end()
        if word in ("]", "}"):
            stack.pop().end = token.end()
        elif word in ("[", "{"):
            stack[-1].children.append(
                node := Node("list" if word == "[" else "mapping", *token.span(), flow=True)
            )
            stack.append(node)
        else:
            if word == '"':
                word, position = decoder.raw_decode(bare, token.start())
            stack[-1].children.append(Node("scalar", token.start(), position, value=word))
    return stack[0].children[0]


def yaml_nodes(text: str) -> Node:
    first = int(text.startswith("\ufeff"))
    lines = [
        first,
        *(end.end() for end in re.finditer("\r\n|[\n\r\x85\u2028\u2029]", text)),
        len(text),
    ]

    def offset(mark: Any) -> int:
        return int(lines[mark.line] + mark.column)

    stack = [Node("list", 0, 0)]
    event: Any
    for event in yaml.parse(text[first:], getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        start, end = offset(event.start_mark), offset(event.end_mark)
        if isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            stack[-1].children.append(
                node := Node("list" if is_list else "mapping", start, end, bool(event.flow_style))
            )
            stack.append(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            # A block's own end lies past the comments that follow it.
            node = stack.pop()
            node.end = end if node.flow else node.children[-1].end
        elif isinstance(event, yaml.ScalarEvent):
            stack[-1].children.append(
                Node("scalar", start, start + len(text[start:end].rstrip()), value=event.value)
            )
        elif isinstance(event, yaml.AliasEvent):
            stack[-1].children.append(Node("alias", start, end))
    return stack[0].children[0]
