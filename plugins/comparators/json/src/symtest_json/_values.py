"""JSON read so that Python's `==` never calls two different values equal.

A number is the bytes of its spelling, which keeps every digit and tells it from text and from
`true`. A repeated member is a tuple of all its values.
"""

from __future__ import annotations

import contextlib
import gc
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from symtest import Location, SymtestError

MAX_DEPTH = 200
_STEP = re.compile(r'(\.\.|\*\*)|\[(\d+|\*)\]|\["([^"]*)"\]|\[\'([^\']*)\'\]|([^.\[\]]+)|\.')
_ANY, _ANY_DEPTH = object(), object()
_IGNORED = "(ignored)"
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_NO_MARKS = bytes(set(range(256)).difference(b'"[{]}'))


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """A document has no cycles, and searching it for them takes longer than reading it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def check_depth(text: str, name: str) -> None:
    marks = re.sub(r"(?s)\\.", "", text).encode(errors="replace").translate(None, _NO_MARKS)
    # Most strings hold no bracket, and go without the cost of a regex.
    brackets = re.sub(rb'"[^"]*"?', b"", marks.replace(b'""', b""))
    if max(itertools.accumulate(map(_STEPS.__getitem__, brackets)), default=0) > MAX_DEPTH:
        raise SymtestError(f"JSON nested more than {MAX_DEPTH} levels deep", Location(name))


def parse(text: str, name: str, first_line: int) -> Any:
    check_depth(text, name)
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


def prune(value: Any, steps: Sequence[Any], emptied: dict[int, Any]) -> int:
    """Remove the members at a path, blank the list items, and count both.

    Each object that loses its last member goes into `emptied`, under its `id`.
    """
    if isinstance(value, tuple):
        return sum(prune(each, steps, emptied) for each in value)
    if not isinstance(value, dict | list):
        return 0
    step, rest = steps[0], steps[1:]
    chosen = _selected(value, step)
    if step is _ANY_DEPTH:
        below = sum(prune(value[key], steps, emptied) for key in chosen)
        return below + prune(value, rest, emptied)
    if rest:
        return sum(prune(value[key], rest, emptied) for key in chosen)
    for key in chosen:
        if isinstance(value, dict):
            del value[key]
        else:
            value[key] = _IGNORED
    if chosen and not value:
        emptied[id(value)] = value
    return len(chosen)


def _selected(value: dict[str, Any] | list[Any], step: Any) -> Sequence[Any]:
    if step is _ANY or step is _ANY_DEPTH:
        return list(value) if isinstance(value, dict) else range(len(value))
    if isinstance(value, dict):
        return [step] if step in value else []
    return [step] if isinstance(step, int) and step < len(value) else []


def holds_a_value(value: Any, emptied: dict[int, Any]) -> bool:
    """Whether `prune` has left anything. A list or an object that was written empty counts."""
    if isinstance(value, dict | list | tuple) and value:
        items = value.values() if isinstance(value, dict) else value
        return any(holds_a_value(item, emptied) for item in items)
    return value is not _IGNORED and id(value) not in emptied
