from collections.abc import Mapping
from typing import Any, NamedTuple

from symtest import Case


class FixtureSettings(NamedTuple):
    """A case's trait: what the test itself tells its fixtures, by their names."""

    by_fixture: Mapping[str, Mapping[str, Any]]

    @classmethod
    def of(cls, case: Case, fixture: str) -> Mapping[str, Any]:
        settings = case.trait(cls)
        return settings.by_fixture.get(fixture, {}) if settings else {}
