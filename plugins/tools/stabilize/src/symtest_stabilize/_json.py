"""Cures for a check that reads JSON but takes only filters, so that the text must stay JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from symtest import Context, SymtestError
from symtest_edit import Cure

from ._text import Runs, Syntax, cure_text, filtered, literal

_LEAD_CHARACTERS = 200
_AFTER_A_KEY = re.compile(
    r"""
    (?P<key> "[^"\\]*" ) \s* : \s*
    (?P<start> "[^"]* | [-0-9.]* ) \Z    # what comes before the noise: `"run-` or `3.141`
    """,
    re.VERBOSE,
)


def cure_json(runs: Runs, context: Context) -> Cure:
    """The word for a value is 0, which is valid as a number, at a number's end and in a string."""
    if not all(map(_is_json, runs)):
        raise SymtestError("it is not JSON in every run")
    leaves = [[*_leaves(_parsed(lines))] for lines in runs]
    if all(len({*map(repr, values)}) > 1 for values in zip(*leaves, strict=False)):
        raise SymtestError("everything varies, so nothing would be left to check")
    cure = cure_text(runs, context, takes_tolerance=False, syntax=Syntax("0", _is_json, _key))
    for chain in cure.filters:
        runs = filtered(runs, chain, context)
    # Sorting lines would move values between objects; a drop or a masked key would lose some.
    if "sort" in cure.filters or not all(
        _is_json(lines) and len([*_leaves(_parsed(lines))]) == len(values)
        for lines, values in zip(runs, leaves, strict=True)
    ):
        raise SymtestError("a filter would change the shape of the JSON; use `compare` on a file")
    return cure


def _key(before: str) -> str:
    """A baseline may be laid out otherwise than the output, so any white space will do."""
    found = _AFTER_A_KEY.search(before[-_LEAD_CHARACTERS:])
    return rf"{literal(found['key'])}\s*:\s*{literal(found['start'])}" if found else ""


def _parsed(lines: list[str]) -> Any:
    return json.loads("\n".join(lines))


def _is_json(lines: list[str]) -> bool:
    try:
        _parsed(lines)
    except (ValueError, RecursionError):
        return False
    return True


def _leaves(value: Any) -> Iterator[Any]:
    if value and isinstance(value, dict | list):
        for item in [value[key] for key in sorted(value)] if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value
