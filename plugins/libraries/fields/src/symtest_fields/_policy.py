from __future__ import annotations

import re

from symtest_numbers import Policy, Rule


class ArrayPolicy(Policy):
    """For fields that have paths. A member of a field's records is `PATH:MEMBER`."""

    def tidy(self, pattern: str) -> str:
        return pattern.strip().strip("/")

    def names_of(self, path: str, member: str = "") -> list[str]:
        """The groups above it, its name alone, and then its path."""
        names = [path[: slash.start()] for slash in re.finditer("/", path)]
        names += [path.rpartition("/")[2], path]
        return [*names, member, f"{path}:{member}"] if member else names

    def leaves_out(self, path: str, member: str = "") -> bool:
        return bool(self.ignore) and self.ignores(self.names_of(path, member))

    def rule(self, path: str, member: str, *, is_whole: bool) -> Rule:
        rules = self.rules(self.names_of(path, member)) if self.tolerances else self.usual
        return rules.whole if is_whole else rules.real
