"""A script's `with KEY: VALUE` lines, as one mapping of settings."""

from collections.abc import Sequence
from typing import Any

from symtest import SymtestError
from symtest_documents import Table, as_list, merged, parse_yaml
from symtest_settings import check_keys
from symtest_settings.schema import KEYS

from ._source import Line
from .words import first_word

_DECLARATIONS = ("with", "tags", "fixtures", "filter")


def settings_in(lines: Sequence[Line]) -> Table:
    """Lists add up and mappings merge. Else a script's value wins over one that it includes."""
    action, given = None, []
    for line in lines:
        word = first_word(line.text)[0]
        if word == "with" and action:
            message = f"'with' belongs before the first action, which is at {action.place}"
            raise SymtestError(message, line.place)
        if word == "with":
            given.append(line)
        elif word not in _DECLARATIONS:
            action = action or line
    settings = Table(given[0].place)
    for line in sorted(given, key=lambda line: -line.depth):
        own = _parsed(line)
        if line.depth and own.get("expected_failure"):
            message = "this would excuse every script that includes it; move it to the test itself"
            raise SymtestError(f"expected_failure: {message}", line.place)
        for key in own.keys() & settings.keys():
            own[key] = _combined(key, settings, own)
        settings = merged(settings, own)
    return settings


def _parsed(line: Line) -> Table:
    text, (file, number) = first_word(line.text)[1], line.place
    try:
        table = parse_yaml(text, file, first_line=number, words_under=("env", "matrix"))
    except SymtestError as error:
        hint = "; within [] or {}, put a value that holds ${...} in quotes" if "${" in text else ""
        raise SymtestError(error.problems[0].message + hint, line.place) from None
    if not isinstance(table, Table) or not table:
        raise SymtestError("usage: with KEY: VALUE, with a space after the colon", line.place)
    check_keys(table)
    return table


def _combined(key: str, earlier: Table, later: Table) -> Any:
    old, new = earlier[key], later[key]
    if "array" in KEYS[key]["type"] and new is not None:
        return [*as_list(old), *as_list(new)]
    _refuse_repeat(key, earlier, later)
    return new


def _refuse_repeat(key: str, earlier: Table, later: Table) -> None:
    old, new = earlier[key], later[key]
    if isinstance(old, Table) and isinstance(new, Table):
        for name in old.keys() & new.keys():
            _refuse_repeat(name, old, new)
    elif (first := earlier.at(key)).path == later.at(key).path and first != later.at(key):
        raise SymtestError(f"{key!r} is given twice (first on line {first.line})", later.at(key))
