"""YAML with line numbers, built from the parser's events so that limits apply as it reads."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from symtest import Location, SymtestError

from ._values import MAX_DEPTH, Table, number, repeated, too_deep

_TAG = "tag:yaml.org,2002:"
EXPONENT = r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+"


def parse_yaml(
    text: str,
    name: str,
    *,
    typed: bool = True,
    first_line: int = 1,
    words_under: Collection[str] = (),
) -> Any:
    """The one document in the text. Unless `typed`, every scalar but null is text.

    Below the keys in `words_under`, such as `with.matrix`, yes, no, on and off are text too.
    """
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text)
    try:
        budget = max(10**6, 100 * len(text))
        return _Builder(loader, name, typed, first_line, budget, words_under).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = Location(name, mark.line + first_line if mark else 0)
        lines = text.split("\n")
        near = "\n".join(lines[max(mark.line - 1, 0) : mark.line + 1]) if mark else ""
        cause = str(error.problem)
        if "nesting depth" in cause:  # libyaml looks ahead, so its higher limit can trip first.
            raise too_deep(place) from None
        if mark and mark.line < len(lines) and re.match(r" *\t", lines[mark.line]):
            cause = "indent with spaces, not tabs"
        elif "\xa0" in near:
            cause = "a no-break space stands where a plain one should"
        elif mark and "".join(lines[mark.line : mark.line + 1]).startswith("@", mark.column):
            cause = "put a text that starts with @ in quotes"
        elif cause.startswith("mapping values"):
            cause += "; check the indent, and put a text that holds ': ' in quotes"
        raise SymtestError(f"invalid YAML: {cause}", place) from None
    except yaml.reader.ReaderError as error:
        place = Location(name, text.encode().count(b"\n", 0, error.position) + first_line)
        raise SymtestError(f"invalid YAML: {error.reason}", place) from None


class _Builder:
    def __init__(
        self,
        loader: Any,
        name: str,
        typed: bool,
        first_line: int,
        budget: int,
        words_under: Collection[str],
    ) -> None:
        import yaml

        self.yaml: Any = yaml
        self.loader = loader
        self.name = name
        self.typed = typed
        self.first_line = first_line
        self.budget = budget
        self.words_under = tuple(f"{keys}." for keys in words_under)
        self.keys: list[str] = []
        self.size = 0
        self.deepest = 0
        self.anchors: dict[str, tuple[Any, int, int]] = {}

    def document(self) -> Any:
        self.loader.get_event()
        if isinstance(self.loader.get_event(), self.yaml.StreamEndEvent):
            return None
        value = self.value(self.loader.get_event(), 0)
        self.loader.get_event()
        if not isinstance(event := self.loader.get_event(), self.yaml.StreamEndEvent):
            raise SymtestError("a file may hold only one YAML document", self.place(event))
        return value

    def place(self, event: Any) -> Location:
        return Location(self.name, event.start_mark.line + self.first_line)

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is self.yaml.AliasEvent:
            return self.alias(event, depth)
        if depth > MAX_DEPTH:
            raise too_deep(self.place(event))
        size, outer_deepest, self.deepest = self.size, self.deepest, depth
        self.size += 1
        if kind is self.yaml.ScalarEvent:
            value = self.scalar(event)
        elif kind is self.yaml.MappingStartEvent:
            value = self.mapping(event, depth + 1)
        else:
            value = []
            while type(item := self.loader.get_event()) is not self.yaml.SequenceEndEvent:
                value.append(self.value(item, depth + 1))
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size, self.deepest - depth
        self.deepest = max(self.deepest, outer_deepest)
        return value

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            message = f"alias *{event.anchor} names no complete anchor above it"
            raise SymtestError(message, self.place(event))
        value, size, height = self.anchors[event.anchor]
        self.size += size
        self.deepest = max(self.deepest, depth + height)
        if self.deepest > MAX_DEPTH:
            raise too_deep(self.place(event))
        if self.size > self.budget:
            raise SymtestError(f"aliases expand to over {self.budget:,} values", self.place(event))
        return value

    def mapping(self, start: Any, depth: int) -> Table:
        table = Table(self.place(start))
        merged: list[Any] = []
        while type(event := self.loader.get_event()) is not self.yaml.MappingEndEvent:
            place = self.place(event)
            if type(event) is not self.yaml.ScalarEvent:
                raise SymtestError("a key must be text; quote a value that starts with {", place)
            self.keys.append(event.value)
            value = self.value(given := self.loader.get_event(), depth)
            self.keys.pop()
            if value is None and getattr(given, "value", None) == "":
                table.blanks.add(event.value)
            if event.value == "<<" and event.implicit[0]:
                merged += value if isinstance(value, list) else [value]
            elif event.value in table:
                raise repeated(event.value, table.at(event.value), place)
            else:
                table.put(event.value, value, place)
        for base in merged:
            if not isinstance(base, Table):
                raise SymtestError("<< can only merge mappings", table.location)
            for key in base:
                if key not in table:
                    table.put(key, base[key], base.at(key))
        return table

    def scalar(self, event: Any) -> Any:
        text = event.value
        tag = event.tag or self.loader.resolve(self.yaml.ScalarNode, text, event.implicit)
        kind = tag.removeprefix(_TAG)
        if kind == "null" and (self.typed or not text):
            return None
        if not self.typed or (kind == "bool" and self.is_a_word(text)):
            return text
        if kind in ("bool", "int", "float"):
            try:
                value = self.loader.construct_document(self.yaml.ScalarNode(tag, text))
            except (KeyError, ValueError, IndexError):
                raise SymtestError(
                    f"{text[:40]!r} is not a valid {kind}", self.place(event)
                ) from None
            return value if kind == "bool" else number(value, text)
        if event.tag and kind != "str":
            raise SymtestError(f"unsupported YAML tag {event.tag}", self.place(event))
        # YAML 1.1 takes 1e-2 for text; everyone who types it means a number.
        if event.implicit[0] and text[-1:].isdigit() and re.fullmatch(EXPONENT, text):
            return number(float(text), text)
        return text

    def is_a_word(self, boolean: str) -> bool:
        is_below = ".".join([*self.keys, ""]).startswith(self.words_under)
        return is_below and boolean not in ("true", "false")
