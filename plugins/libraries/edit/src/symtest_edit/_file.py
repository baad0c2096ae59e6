from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from symtest import Location, SymtestError
from symtest_documents import (
    display,
    dump_yaml,
    parse_json,
    parse_yaml,
    read_document,
    save,
    without_comments,
)

from ._nodes import Node, json_nodes, yaml_nodes


class SpecFile:
    """A document being edited. Each change makes new nodes, so look them up again after it."""

    def __init__(self, path: Path) -> None:
        read_document(path)
        self.path = path
        self.is_json = path.suffix.lower() in (".json", ".jsonc")
        self.text = self._saved = path.read_bytes().decode()
        self._newline = "\r\n" if "\r\n" in self.text else "\n"
        self.root = self._nodes(self.text)

    def _nodes(self, text: str) -> Node:
        return json_nodes(text) if self.is_json else yaml_nodes(text)

    def on_line(self, line: int) -> list[Node]:
        """The mappings that start on a line, outermost first."""
        starts = [0, *(end.end() for end in re.finditer("\n", self.text)), len(self.text)]
        span = range(*starts[line - 1 : line + 1]) if 0 < line < len(starts) else range(0)
        return [node for node in self.root.walk() if node.kind == "mapping" and node.start in span]

    def holder(self, line: int, key: str, value: str) -> tuple[Node, str]:
        """The mapping on a line that has this key, and the key's text. `value` settles a tie."""
        found = [(node, text.value) for node in self.on_line(line) if (text := node.get(key))]
        if len(found) > 1:
            found = [(node, text) for node, text in found if text.strip() == value]
        if len(found) != 1 or not found[0][1]:
            raise SymtestError("the spec is laid out too unusually to edit")
        return found[0]

    def source(self, node: Node) -> str:
        """Its text, moved to the left margin."""
        text = self.text[node.start : self._end(node)].replace("\r\n", "\n")
        return (
            re.sub(rf"\n {{1,{self._margin(node) or 1}}}", "\n", text)
            if self._margin(node)
            else text
        )

    def replace(self, node: Node, source: str) -> None:
        self._splice(node.start, self._end(node), self._indented(source, node))

    def insert_after(self, items: Node, item: Node, source: str) -> None:
        """Add an item to a list, laid out like its neighbour."""
        source = self._indented(source, item)
        lead = self.text[self._line_start(item.start) : item.start]
        if items.flow:
            self._splice(item.end, item.end, (", " if lead.strip() else f",\n{lead}") + source)
        else:
            dash = self._dash(item)
            lead = self.text[self._line_start(dash) : item.start].replace("\r", "")
            lead = re.sub("#.*", "", lead)
            self._splice(end := self._line_end(item.end), end, f"\n{lead}{source}")

    def remove(self, items: Node, item: Node) -> None:
        """Take an item out of a list. Comments around it stay."""
        if not items.flow:
            if len(items.children) == 1:
                self._splice(self._dash(item), self._line_end(item.end), " []")
            else:
                end = self.text.find("\n", item.end) + 1 or len(self.text)
                self._splice(self._line_start(self._dash(item)), end, "")
            return
        bare = without_comments(self.text) if self.is_json else self.text
        if after := re.compile(r"\s*,\s*" if bare == self.text else r"\s*,").match(bare, item.end):
            self._splice(item.start, after.end(), "")
        elif item is items.children[0]:
            self._splice(item.start, item.end, "")
        else:
            comma = bare.index(",", items.children[items.children.index(item) - 1].end)
            between = self.text[comma + 1 : item.start]
            self._splice(comma, item.end, between.replace("\r", "") if between.strip() else "")

    def set(self, mapping: Node, key: str, value: Any) -> None:
        text = self.spell(value)
        if old := mapping.get(key):
            # A block list may start in its key's column, where brackets may not.
            after_key = (
                self.text.index(":", mapping.children[mapping.children.index(old) - 1].end) + 1
            )
            self._splice(
                old.start if old.flow or old.value else after_key,
                old.end,
                text if old.flow or old.value else f" {text}",
            )
            return
        pair = f"{self.spell(key)}: {text}"
        if not mapping.children:
            self._splice(mapping.end - 1, mapping.end - 1, pair)
            return
        last_key, last = mapping.children[-2:]
        lead = self.text[self._line_start(last_key.start) : last_key.start]
        if mapping.flow:
            self._splice(last.end, last.end, (", " if lead.strip() else f",\n{lead}") + pair)
        else:
            self._splice(end := self._line_end(last.end), end, f"\n{' ' * len(lead)}{pair}")

    def spell(self, value: Any) -> str:
        """A value on one line, in this file's language."""
        return (
            json.dumps(value, ensure_ascii=False)
            if self.is_json
            else dump_yaml(value, one_line=True)
        )

    def save(self) -> None:
        if self.path.read_bytes().decode() != self._saved:
            raise SymtestError(
                "it has changed on disk, so it is left alone", Location(display(self.path))
            )
        save(self.path, self.text.encode())
        self._saved = self.text

    def _splice(self, start: int, end: int, new: str) -> None:
        """Raises SymtestError, with nothing changed, if the result does not parse."""
        text = self.text[:start] + new.replace("\n", self._newline) + self.text[end:]
        name, clean = display(self.path), text.removeprefix("\ufeff")
        if self.is_json:
            parse_json(clean, name, comments=self.path.suffix.lower() == ".jsonc")
        else:
            parse_yaml(clean, name)
        self.text, self.root = text, self._nodes(text)

    def _indented(self, source: str, node: Node) -> str:
        return re.sub(r"\n(?=.)", "\n" + " " * self._margin(node), source.strip())

    def _margin(self, node: Node) -> int:
        lead = self.text[self._line_start(node.start) : node.start]
        return len(lead) - len(lead.lstrip(" ")) if self.is_json else len(lead)

    def _end(self, node: Node) -> int:
        """A block takes in the comment on its last line."""
        return self._line_end(node.end) if node.children and not node.flow else node.end

    def _dash(self, item: Node) -> int:
        position = item.start
        while not (
            dash := re.match(r" *-", self.text[(start := self._line_start(position)) : position])
        ):
            position = start - 1
            if position < 0:
                raise SymtestError(
                    "this list is laid out too unusually to edit", Location(display(self.path))
                )
        return start + dash.end() - 1

    def _line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1 or int(self.text.startswith("\ufeff"))

    def _line_end(self, position: int) -> int:
        end = re.compile(r"\r?\n|\Z").search(self.text, position)
        return end.start() if end else position
