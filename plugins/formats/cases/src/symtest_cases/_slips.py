"""Unknown keys that are surely mistakes.

Others may be notes, and only get a warning. A lost setting would change what a test means.
"""

from functools import cached_property
from typing import Any

from symtest_documents import Violation
from symtest_settings.schema import GENERAL, KEYS

from .schema import CHECKS

_PLAIN_WORDS = ("path", "each", "inputs", "cookies")
"""A suite from before there were settings may well have a note called `patch` or `input`."""


class Slips:
    def __init__(self, document: Any) -> None:
        self._document = document

    def in_key(self, found: Violation) -> str | None:
        key = found.unknown_key or ""
        if "expected" in found.path:
            return None
        if key in CHECKS:
            return f"unknown key {key!r} here; it belongs under 'expected'"
        if key in GENERAL and (key not in _PLAIN_WORDS or self._uses_settings):
            return f"{key!r} belongs directly under a case, or under 'defaults' in symtest.yaml"
        if len(found.path) != 2 or found.path[0] != "test_cases":
            return None
        if key == "with":
            return "'with' has no effect in a case file; write its keys directly under the case"
        if key == "exclude" and "matrix" in self._document["test_cases"][found.path[1]]:
            return "'exclude' has no effect here; put it under 'matrix'"
        from symtest_settings import misspelt_setting

        distinct = [name for name in GENERAL if name not in _PLAIN_WORDS]
        meant = misspelt_setting(key, [*KEYS, "stdin", "cwd"] if self._uses_settings else distinct)
        return meant and f"unknown key {key!r}; did you mean {meant!r}?"

    @cached_property
    def _uses_settings(self) -> bool:
        if not isinstance(entries := self._document.get("test_cases"), list):
            return False
        return any(isinstance(each, dict) and GENERAL.keys() & each.keys() for each in entries)
