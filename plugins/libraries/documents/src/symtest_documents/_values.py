"""Parsed values that remember where and how they were written."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symtest import Location, SymtestError

MAX_DEPTH = 100


class Table(dict[str, Any]):
    """A mapping, with the location of each key."""

    __slots__ = ("blanks", "location", "places")

    def __init__(self, location: Location) -> None:
        self.location = location
        self.places: dict[str, Location] = {}
        self.blanks: set[str] = set()
        """The keys that were written with nothing after them, not even `null`."""

    def at(self, key: str) -> Location:
        return self.places.get(key, self.location)

    def put(self, key: str, value: Any, location: Location) -> None:
        self[key] = value
        self.places[key] = location

    def table(self, key: str) -> Table:
        """The mapping under a key; an empty one if there is none."""
        value = self.get(key)
        return value if isinstance(value, Table) else Table(self.at(key))


def merged(base: Table, child: Table, *, deep: bool = True) -> Table:
    """The child's value wins, but two mappings merge."""
    both = Table(child.location)
    both.update(base)
    both.places = base.places | child.places
    if base.blanks or child.blanks:
        both.blanks = base.blanks.difference(child) | child.blanks
    for key, value in child.items():
        nested = deep and isinstance(value, Table) and isinstance(both.get(key), Table)
        both[key] = merged(both[key], value) if nested else value
    return both


def as_list(value: Any) -> list[Any]:
    """A spec may write a lone item without its list, and null for no item."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy in which each text has been changed. Keys and locations stay."""
    if isinstance(value, Table):
        table = Table(value.location)
        table.blanks = value.blanks
        for key, item in value.items():
            table.put(key, with_texts(item, change), value.at(key))
        return table
    if isinstance(value, list):
        return [with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


class WrittenFloat(float):
    text: str

    def __str__(self) -> str:
        return self.text


class WrittenInt(int):
    text: str

    def __str__(self) -> str:
        return self.text


def number(value: float, text: str) -> float:
    if repr(value) == text:
        return value
    written = WrittenInt(value) if isinstance(value, int) else WrittenFloat(value)
    written.text = text
    return written


def as_written(scalar: object) -> str:
    """A scalar as text: `1.10` stays `1.10`."""
    if isinstance(scalar, WrittenFloat | WrittenInt):
        return scalar.text
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def plain(value: Any) -> Any:
    """The same data in built-in types."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, WrittenInt):
        return int(value)
    return float(value) if isinstance(value, WrittenFloat) else value


def as_options(value: Any) -> Any:
    """Like `plain`, but `1.10` is still that if a plugin takes it as text."""
    if isinstance(value, dict):
        return {key: as_options(item) for key, item in value.items()}
    return [as_options(item) for item in value] if isinstance(value, list) else value


def repeated(key: str, first: Location, again: Location) -> SymtestError:
    return SymtestError(f"key {key!r} is given twice (first on line {first.line})", again)


def too_deep(location: Location) -> SymtestError:
    return SymtestError(f"nested more than {MAX_DEPTH} levels deep", location)
