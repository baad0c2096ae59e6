"""JSON with line numbers: the standard parser makes the values, and one scan finds the keys."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from symtest import Location, SymtestError

from ._values import MAX_DEPTH, Table, number, repeated, too_deep

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
# Up to and with the next bracket or colon outside a string. The bound saves memory.
_TO_NEXT_MARK = re.compile(
    rf"""
    (?: [^"{{}}\[\]:]+ | {_STRING} ){{0,1000}}
    [{{}}\[\]:]?
    """,
    re.VERBOSE,
)


def parse_json(text: str, name: str, *, comments: bool = False) -> Any:
    if comments:
        text = _blank(rf"({_STRING})|,(?=\s*[}}\]])", without_comments(text))
    objects = iter(list(_objects(text, name)))

    def table(pairs: list[tuple[str, Any]]) -> Table:
        start, *places = next(objects)
        made = Table(start)
        made.update(pairs)
        for (key, _), place in zip(pairs, places, strict=True):
            if key in made.places:
                raise repeated(key, made.places[key], place)
            made.places[key] = place
        return made

    try:
        return json.loads(
            text, object_pairs_hook=table, parse_float=lambda word: number(float(word), word)
        )
    except json.JSONDecodeError as error:
        # Python 3.13 points at a trailing comma, and earlier versions at the bracket after it.
        lenient = re.match(r"/|(,\s*)?[]}]", text[error.pos :]) and not comments
        hint = "; comments and trailing commas need a .jsonc file" if lenient else ""
        message = f"invalid JSON at column {error.colno}: {error.msg}{hint}"
        raise SymtestError(message, Location(name, error.lineno)) from None
    except ValueError as error:
        raise SymtestError(f"invalid JSON: {error}", Location(name)) from None


def without_comments(text: str) -> str:
    """JSONC with spaces in place of its comments."""
    return _blank(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)", text)


def _blank(pattern: str, text: str) -> str:
    """Overwrite each match with spaces, but for strings, so that positions stay true."""
    return re.sub(pattern, lambda match: match[1] or re.sub(".", " ", match[0]), text)


def _objects(text: str, name: str) -> Iterator[list[Location]]:
    """For each object, in closing order: where it opens, then where each key is."""
    here = Location(name, 1)
    open_values: list[list[Location]] = []
    line = 1
    for piece in _TO_NEXT_MARK.findall(text):
        line += piece.count("\n")
        if (mark := piece[-1:]) in ("{", "[", ":"):
            if line != here.line:
                here = Location(name, line)
            if mark != ":":
                open_values.append([])
            if len(open_values) > MAX_DEPTH:
                raise too_deep(here)
            if open_values:
                open_values[-1].append(here)
        elif mark == "}" and open_values:
            yield open_values.pop()
        elif mark == "]" and open_values:
            open_values.pop()
