"""JSON read so that Python's `==` never calls two different values equal.

A number is the bytes of its spelling, which keeps every digit and tells it from text and from
`true`. A repeated member is a tuple of all its values.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Sequence
from typing import Any

from symtest import Location, SymtestError

MAX_DEPTH = 200
_STEP = re.compile(r'(\.\.|\*\*)|\[(\d+|\*)\]|\["([^"]*)"\]|\[\'([^\']*)\'\]|([^.\[\]]+)|\.')
_ANY, _ANY_DEPTH = object(), object()


def parse(text: str, name: str, first_line: int) -> Any:
    brackets = re.sub(r'[^"\[\]{}]+|"[^"\\]*+(?:\\.[^"\\]*+)*+"?', "", text)
    depths = itertools.accumulate(map({"[": 1, "{": 1, "]": -1, "}": -1}.__getitem__, brackets))
    if max(depths, default=0) > MAX_DEPTH:
        raise SymtestError(f"JSON nested more than {MAX_DEPTH} levels deep", Location(name))
    spell = str.encode
    try:
        return json.loads(
            text,
            object_pairs_hook=_members,
            parse_int=spell,
            parse_float=spell,
            parse_constant=spell,
        )
    except json.JSONDecodeError as error:
        place = Location(name, error.lineno + first_line - 1)
        raise SymtestError(f"invalid JSON at column {error.colno}: {error.msg}", place) from None


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) == len(pairs):
        return members
    gathered: dict[str, list[Any]] = {}
    for name, value in pairs:
        gathered.setdefault(name, []).append(value)
    return {name: tuple(values) if values[1:] else values[0] for name, values in gathered.items()}


def shown(value: Any) -> Any:
    """A value for a report; a large one in brief."""
    if isinstance(value, bytes):
        return int(value) if value.lstrip(b"-").isdigit() and len(value) < 999 else float(value)
    if isinstance(value, dict | list | tuple) and len(repr(value)) > 300:
        return f"{'an object' if isinstance(value, dict) else 'a list'} of {len(value):,}"
    if isinstance(value, dict):
        return {name: shown(item) for name, item in value.items()}
    return list(map(shown, value)) if isinstance(value, list | tuple) else value


def parse_path(path: str) -> list[Any]:
    """`a.b[0]`, with `*` or `[*]` for any one step, `**` or `..` for any depth, and `["a.b"]`."""
    text = re.sub(r"^\$(?=[.\[]|$)", "", path.strip())
    steps: list[Any] = []
    if _STEP.sub("", text):
        raise SymtestError(f"malformed JSON path {path!r}")
    for deep, index, double, single, name in _STEP.findall(text):
        if deep:
            steps += [] if steps[-1:] == [_ANY_DEPTH] else [_ANY_DEPTH]
        elif "*" in (index, name):
            steps.append(_ANY)
        elif step := index or double or single or name:
            steps.append(int(step) if index else step)
    if not steps or steps[-1] is _ANY_DEPTH or steps == [_ANY]:
        raise SymtestError(f"the JSON path {path!r} must end in a member or an index")
    return steps


def prune(value: Any, steps: Sequence[Any]) -> int:
    """Remove the members at a path, blank the list items, and count both."""
    if isinstance(value, tuple):
        return sum(prune(each, steps) for each in value)
    if not isinstance(value, dict | list):
        return 0
    step, rest = steps[0], steps[1:]
    keys: Any = list(value) if isinstance(value, dict) else range(len(value))
    if step is _ANY_DEPTH:
        return sum(prune(value[key], steps) for key in keys) + prune(value, rest)
    chosen = (
        keys
        if step is _ANY
        else [step]
        if isinstance(step, str) != isinstance(value, list) and step in keys
        else []
    )
    if rest:
        return sum(prune(value[key], rest) for key in chosen)
    for key in chosen:
        if isinstance(value, dict):
            del value[key]
        else:
            value[key] = "(ignored)"
    return len(chosen)
