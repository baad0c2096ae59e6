"""Refusing a setting that is misspelt or of the wrong type."""

from collections.abc import Iterable

from symtest import Invalid, Problem
from symtest_documents import Table, invalid, violations

from .schema import GENERAL, SETTINGS

_LONG_WORD = 7


def check_keys(written: Table) -> None:
    """For a mapping that holds nothing but settings. Raises Invalid."""
    if found := violations(written, SETTINGS, written.location):
        raise invalid(found)
    refuse_blanks(written)


def refuse_blanks(written: Table) -> None:
    """A setting with nothing after it would be off in silence. Raises Invalid."""
    if blanks := sorted(written.blanks & GENERAL.keys()):
        cure = "give it a value, or null to switch it off"
        raise Invalid(Problem(f"{key!r} is empty; {cure}", written.at(key)) for key in blanks)


def misspelt_setting(key: str, names: Iterable[str]) -> str | None:
    """The setting that a key is only a slip away from, where other unknown keys are allowed."""
    from rapidfuzz.distance import OSA

    word = key.strip().lower().replace("-", "_")
    for name in names:
        if OSA.distance(word, name) <= (1 if len(name) < _LONG_WORD else 2):
            return name
    return None
