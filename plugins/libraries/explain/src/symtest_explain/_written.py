from collections.abc import Mapping
from typing import Any, NamedTuple

from symtest import Case


class Written(NamedTuple):
    """A case's trait: how its spec put things, for the reports that repeat it."""

    stepped: bool = True
    """False if it is one command, and not a list of steps."""
    expected: Mapping[str, Any] = {}
    """The expectations on the test as a whole."""
    xfail_quiet: bool = False
    """Leave the command's output out of an expected failure."""
    timeout: float | None = None
    path: str = ""
    """Within the folder that was searched, if that is not the test's name."""

    @classmethod
    def of(cls, case: Case) -> "Written":
        return case.trait(cls) or cls()
