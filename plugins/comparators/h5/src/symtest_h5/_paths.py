"""What the options say about each path. A field of a table is `PATH:FIELD`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from symtest import Context, SymtestError
from symtest_deadlines import Regex
from symtest_numbers import Rule, Tolerance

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


def _enclosing(path: str) -> Iterator[str]:
    """The groups above a path, outermost first, then the path."""
    yield from (path[: mark.start()] for mark in re.finditer("/", path))
    yield path


class Policy:
    def __init__(
        self, usual: Tolerance, tolerances: Mapping[str, Tolerance], ignore: Sequence[str]
    ) -> None:
        self._usual = usual
        self._tolerances = tolerances
        self._ignore = ignore
        self._unused_tolerances = set(tolerances)
        self._unused_ignores = set(ignore)

    def ignores(self, path: str) -> bool:
        matching = [p for p in self._ignore if any(_matches(each, p) for each in _enclosing(path))]
        self._unused_ignores.difference_update(matching)
        return bool(matching)

    def rule(self, path: str, default: Rule, field: str = "", *, exact: bool = False) -> Rule:
        """With `exact`, only a tolerance that names this very field applies."""
        rule = default if exact else self._usual.over(default)
        scopes = [] if exact else list(_enclosing(path))
        for each in [*scopes, f"{path}:{field}"] if field else scopes:
            for pattern, tolerance in self._tolerances.items():
                if _matches(each, pattern) and (not exact or ":" in pattern):
                    self._unused_tolerances.discard(pattern)
                    rule = tolerance.over(rule)
        return rule

    def report_unused(self, context: Context, *, strict: bool) -> None:
        for pattern in sorted(self._unused_ignores):
            context.warn(f"ignore {pattern!r} matches nothing")
        for pattern in sorted(self._unused_tolerances):
            message = f"tolerances: {pattern!r} matches no numbers that are compared"
            if strict:
                raise SymtestError(message)
            context.warn(message)


def _matches(path: str, pattern: str) -> bool:
    pattern = pattern.strip().strip("/")
    return path == pattern or fnmatchcase(path, pattern)
