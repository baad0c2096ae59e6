"""Turning users' options into a plugin instance, guided by its constructor's annotations."""

import dataclasses
import inspect
import json
import typing
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import EnumType
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Final, Literal, TypeVar

from symtest import PluginError, SymtestError, unknown

_T = TypeVar("_T")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_COLLECTIONS: dict[Any, Any] = {
    tuple: tuple,
    list: list,
    set: set,
    frozenset: frozenset,
    Sequence: list,
    Collection: list,
    Iterable: list,
}


class OptionError(SymtestError):
    """A plugin cannot take this option, because of this value within it."""

    def __init__(self, message: str, option: str = "", value: object = None) -> None:
        super().__init__(message)
        self.option, self.value = option, value


@cache
def parameters(plugin: type) -> dict[str, inspect.Parameter]:
    """The options that a class takes, with their annotations resolved."""
    annotated = plugin if dataclasses.is_dataclass(plugin) else plugin.__init__  # type: ignore[misc]
    try:
        hints = typing.get_type_hints(annotated)
    except NameError as error:
        raise PluginError(f"cannot read the annotations of {plugin.__name__}: {error}") from None
    return {
        name: parameter.replace(annotation=hints.get(name) or _implied(parameter))
        for name, parameter in inspect.signature(plugin).parameters.items()
    }


def _implied(parameter: inspect.Parameter) -> Any:
    """With no annotation any value goes through, but the text `false` must not count as true."""
    return bool | Any if isinstance(parameter.default, bool) else Any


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
                message = f"option {name!r}: {error}"
                raise OptionError(message, name, _culprit(error, value)) from None
        elif len(named) == len(known):
            raise OptionError(unknown("option", name, named), name)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in values:
            raise SymtestError(f"option {name!r} is required")
    return plugin(**values)


def _convert(value: Any, wanted: Any) -> Any:
    """An annotation that is not understood lets any value through."""
    origin, inner = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if origin in (UnionType, typing.Union):
        return value if type(value) in inner else _first_that_fits(value, inner)
    if origin is Final and inner:
        return _convert(value, inner[0])
    if origin is Literal:
        return _choice(value, {str(each): each for each in inner})
    if origin in _NOUNS:
        return _scalar(value, origin)
    if origin in _COLLECTIONS:
        return _COLLECTIONS[origin](_items(value, inner))
    if origin in (Mapping, dict):
        keys, items = inner or (str, Any)
        return {
            _convert(str(key), keys): _convert(item, items) for key, item in _table(value).items()
        }
    if origin is Path and isinstance(value, str):
        return Path(value)
    if isinstance(origin, EnumType) and not isinstance(value, origin):
        return _choice(value, {str(each.value): each for each in wanted})
    # An instance of a base is what a program passed before the option grew.
    if dataclasses.is_dataclass(origin) and type(value) not in origin.__mro__[:-1]:  # type: ignore[union-attr]
        return configure(wanted, _table(value))
    return value


def _first_that_fits(value: Any, choices: Sequence[Any]) -> Any:
    def is_collection(wanted: Any) -> bool:
        return (typing.get_origin(wanted) or wanted) in _COLLECTIONS

    errors = []
    # A collection takes a lone value too, so it is tried last.
    for wanted in sorted(choices, key=is_collection):
        if wanted is not NoneType:
            try:
                return _convert(value, wanted)
            except (ValueError, SymtestError) as error:
                errors.append(error)
    raise OptionError("; or ".join(map(str, errors)), value=_culprit(errors[0], value))


def _culprit(error: Exception, whole: Any) -> Any:
    return error.value if isinstance(error, OptionError) else whole


def _choice(value: Any, choices: Mapping[str, Any]) -> Any:
    if str(value) in choices:
        return choices[str(value)]
    for word, choice in choices.items():
        if word.lower() == str(value).strip().lower():
            return choice
    raise ValueError(unknown("value", value, choices))


def _items(value: Any, inner: Sequence[Any]) -> list[Any]:
    if isinstance(value, str) and value.startswith(('["', "[{")):
        value = json.loads(value)
    items = value if isinstance(value, list | tuple | set | frozenset) else [value]
    if len(inner) < 2 or inner[1] is ...:
        return [_convert(item, inner[0] if inner else Any) for item in items]
    if len(items) != len(inner):
        raise ValueError(f"expected {len(inner)} values, not {value!r}")
    return list(map(_convert, items, inner))


def _table(value: Any) -> Mapping[Any, Any]:
    table = json.loads(value) if isinstance(value, str) and value.startswith("{") else value
    if not isinstance(table, Mapping):
        raise ValueError(f"expected a mapping, not {value!r}")
    return table


def _scalar(value: Any, wanted: type) -> Any:
    try:
        if type(value) is wanted:
            return value
        if isinstance(value, int | float) and not isinstance(value, bool):
            # A number from a spec remembers its spelling, which only text should keep.
            value = str(value) if wanted is str else value + 0
        if type(value) in (str, int, float):
            return _TRUTH[str(value).strip().lower()] if wanted is bool else wanted(str(value))
    except (KeyError, ValueError):
        pass
    raise ValueError(f"expected {_NOUNS[wanted]}, not {value!r}")
