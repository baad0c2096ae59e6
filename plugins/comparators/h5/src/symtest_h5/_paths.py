"""What the options say about each path. A field of a table is `PATH:FIELD`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from symtest import SymtestError
from symtest_deadlines import Regex
from symtest_fields import ArrayPolicy
from symtest_numbers import EXACT, USUAL, Rule, Rules, Tolerance

# One pattern of a list: `a{1,2},[,b]` is `a{1,2}` and `[,b]`.
_PATTERN = re.compile(
    r"""(?: \\.                        # an escaped character
          | \[ (?:\\.|[^\]\\])* \]     # a class
          | \{ [^}]* \}                # a count
          | [^,]
        )+""",
    re.VERBOSE,
)


def patterns(texts: Iterable[str]) -> dict[str, Regex]:
    compiled = {}
    for text in (part.strip() for each in texts for part in _PATTERN.findall(each)):
        literal = not set(text) & set("[]{}()*+?^$|\\")
        try:
            compiled[text] = Regex(re.escape(text) if literal else text)
        except re.error as error:
            raise SymtestError(f"invalid table_regex {text!r}: {error}") from None
    return compiled


class H5Policy(ArrayPolicy):
    """A pattern must match a whole path, or that of a group above. The innermost wins."""

    def __init__(
        self, usual: Tolerance, tolerances: Mapping[str, Tolerance], ignore: Sequence[str]
    ) -> None:
        super().__init__(usual, tolerances, ignore, default=USUAL, limits_reach_whole=True)

    def names_of(self, path: str, member: str = "") -> list[str]:
        names = [*(path[: slash.start()] for slash in re.finditer("/", path)), path]
        return [*names, f"{path}:{member}"] if member else names

    def patterns_of(self, names: Sequence[str]) -> list[str]:
        return [each for name in names for each in self.tolerances if self.matches(each, [name])]

    def rule(self, path: str, member: str, *, is_whole: bool) -> Rule:
        """An integer member is exact, unless a tolerance names it as a member."""
        if not (is_whole and member):
            return super().rule(path, member, is_whole=is_whole)
        naming = [each for each in self.patterns_of([f"{path}:{member}"]) if ":" in each]
        exact = EXACT._replace(reach="none")
        return self.under(naming, Rules(exact, exact)).whole
