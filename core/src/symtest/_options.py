"""Turning users' options into a plugin instance, guided by its constructor's annotations."""

from __future__ import annotations

import dataclasses
import inspect
import json
import typing
from collections.abc import Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar

from ._errors import SymtestError, unknown

_T = TypeVar("_T")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@cache
def parameters(plugin: type) -> dict[str, inspect.Parameter]:
    """The options that a class takes, with their annotations resolved."""
    annotated = plugin if dataclasses.is_dataclass(plugin) else plugin.__init__  # type: ignore[misc]
    hints = typing.get_type_hints(annotated)
    return {
        name: parameter.replace(annotation=hints.get(name, Any))
        for name, parameter in inspect.signature(plugin).parameters.items()
    }


def configure(plugin: type[_T], options: Mapping[str, Any], args: Sequence[str] = ()) -> _T:
    """Build a plugin, refusing unknown options and converting text from a command line."""
    known = parameters(plugin)  # type: ignore[arg-type]
    named = {name: p for name, p in known.items() if p.kind < p.VAR_KEYWORD}
    if len(args) > len(named):
        raise SymtestError(f"too many arguments: expected {', '.join(named) or 'none'}")
    values = dict(zip(named, args, strict=False)) | dict(options)
    for name, value in values.items():
        if name in named:
            try:
                values[name] = _convert(value, named[name].annotation)
            except (ValueError, SymtestError) as error:
                raise SymtestError(f"option {name!r}: {error}") from None
        elif len(named) == len(known):
            raise SymtestError(unknown("option", name, named))
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in values:
            raise SymtestError(f"option {name!r} is required")
    return plugin(**values)


def _convert(value: Any, wanted: Any) -> Any:
    origin, inner = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if origin in (UnionType, typing.Union):
        if value is None and NoneType in inner:
            return None
        return value if type(value) in inner else _convert(value, inner[0])
    if origin is Literal:
        if (word := str(value).strip().lower()) not in inner:
            raise ValueError(unknown("value", value, inner))
        return word
    if origin in _NOUNS:
        return _scalar(value, origin)
    if origin is tuple:
        if isinstance(value, str) and value.startswith(('["', "[{")):
            value = json.loads(value)
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_convert(item, inner[0]) for item in items)
    if origin in (Mapping, dict) or dataclasses.is_dataclass(origin):
        if isinstance(value, str) and value.startswith("{"):
            value = json.loads(value)
        if not isinstance(value, Mapping):
            raise ValueError(f"expected a mapping, not {value!r}")
        if origin in (Mapping, dict):
            return {str(key): _convert(item, inner[1]) for key, item in value.items()}
        return configure(wanted, value)
    return value


def _scalar(value: Any, wanted: type) -> Any:
    try:
        if type(value) is wanted:
            return value
        if type(value) in (str, int, float):
            return _TRUTH[str(value).strip().lower()] if wanted is bool else wanted(str(value))
    except (KeyError, ValueError):
        pass
    raise ValueError(f"expected {_NOUNS[wanted]}, not {value!r}")
