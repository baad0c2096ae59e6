"""The kernel's results as JSON, and back. Reading checks every value against its annotation."""

from __future__ import annotations

import base64
import dataclasses
import typing
from collections.abc import Mapping
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any

from symtest import Case, Result
from symtest_explain import RerunFlags, Written, strict
from symtest_flags import Change, Usage, fact_of

# The rest of a case is its spec, which may hold secrets and which no report needs.
_OF_A_CASE = ("name", "location", "id", "source", "whole_source", "format", "description", "tags")
_WRITTEN = ("stepped", "expected", "xfail_quiet")
_LEFT_OUT = ("options", "request", "facts")
_FACTS: dict[str, type] = {"usage": Usage, "change": Change}
"""Those of a result that are kept, each under a key of the result's own."""


@cache
def _fields(kind: type) -> dict[str, Any]:
    is_record = dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")
    return typing.get_type_hints(kind) if is_record else {}


def encode(value: Any) -> Any:
    if isinstance(value, Case):
        details = {name: getattr(Written.of(value), name) for name in _WRITTEN}
        if flags := value.trait(RerunFlags):
            details["rerun"] = flags.words
        return {name: encode(getattr(value, name)) for name in _OF_A_CASE} | {
            "steps": [],
            "expected_failure": value.expected_failure,
            "namesake": value.namesake,
            "details": strict(details),
        }
    if isinstance(value, Result) and value.facts:
        facts = {name: fact_of(value, kind) for name, kind in _FACTS.items()}
        kept = {name: encode(fact) for name, fact in facts.items() if fact is not None}
        return {**encode(dataclasses.replace(value, facts=())), **kept}
    if fields := _fields(type(value)):  # type: ignore[arg-type]
        return {
            name: (strict if hint is Any else encode)(getattr(value, name))
            for name, hint in fields.items()
            if name not in _LEFT_OUT
        }
    if isinstance(value, list | tuple):
        return [*map(encode, value)]
    return base64.b64encode(value).decode() if isinstance(value, bytes) else strict(value)


def decode(data: Any, hint: Any) -> Any:
    """Raises ValueError or TypeError for data of the wrong shape."""
    kind, inner = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in (UnionType, typing.Union):
        return None if data is None and NoneType in inner else decode(data, inner[0])
    if kind is Any or (kind is Mapping and isinstance(data, dict)):
        return data
    if kind is tuple and isinstance(data, list):
        hints = inner[:1] * len(data) if inner[-1] is ... else inner
        return tuple(decode(*pair) for pair in zip(data, hints, strict=True))
    if isinstance(data, dict) and (fields := _fields(kind)):
        values = {name: decode(data[name], fields[name]) for name in data.keys() & fields.keys()}
        if kind is Result:
            facts = (decode(data[name], each) for name, each in _FACTS.items() if name in data)
            values["facts"] = tuple(facts)
        if kind is Case:
            stored = values.pop("details", {})
            values["traits"] = (
                Written(**{name: stored[name] for name in _WRITTEN if name in stored}),
            )
            if "rerun" in stored:
                values["traits"] += (RerunFlags(stored["rerun"]),)
        return kind(**values)
    if kind is bytes:
        return base64.b64decode(data)
    if type(data) is kind or (kind, type(data)) == (float, int) or issubclass(kind, Enum):
        return kind(data)
    raise ValueError(f"expected {kind.__name__}, not {data!r:.40}")
