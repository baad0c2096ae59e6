"""What `tolerances` and `ignore` say about each field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from symtest import Context, SymtestError
from symtest_documents import nearest

from ._rules import EXACT, Rule, Rules, Tolerance

Names = Sequence[str]
"""All that a field answers to, from the widest group that holds it to its own name."""


class Policy:
    """A pattern is a name as it stands if some field has that name, and else a glob."""

    def __init__(
        self,
        usual: Tolerance,
        tolerances: Mapping[str, Tolerance],
        ignore: Sequence[str] = (),
        *,
        default: Rule = EXACT,
        limits_reach_whole: bool = False,
    ) -> None:
        """With `limits_reach_whole`, whole numbers get the `rtol` and `atol` that `usual` gives."""
        real = usual.over(default)
        whole = EXACT._replace(reach="none")
        if limits_reach_whole:
            limits = Tolerance.over(usual, EXACT)
            whole = limits._replace(reach="limits", sign_is_free=real.sign_is_free)
        self.usual = Rules(real, whole)
        self.tolerances = tolerances
        self.ignore = ignore
        self.patterns = {*tolerances, *ignore}
        self._literal: set[str] = set()
        self._unused_tolerances = set(tolerances)
        self._unused_ignores = set(ignore)

    @property
    def has_norm(self) -> bool:
        rules = (self.usual.real, *(each.over(EXACT) for each in self.tolerances.values()))
        return any(rule.norm for rule in rules)

    def learn(self, names: Iterable[str]) -> None:
        """Note names that fields have."""
        if self.patterns:
            known = set(names)
            self._literal.update(each for each in self.patterns if self.tidy(each) in known)

    def tidy(self, pattern: str) -> str:
        return pattern.strip()

    def matches(self, pattern: str, names: Names) -> bool:
        tidy = self.tidy(pattern)
        if tidy in names or pattern in names:
            return True
        return pattern not in self._literal and any(fnmatchcase(name, tidy) for name in names)

    def ignores(self, names: Names) -> bool:
        matching = [pattern for pattern in self.ignore if self.matches(pattern, names)]
        self._unused_ignores.difference_update(matching)
        return bool(matching)

    def patterns_of(self, names: Names) -> list[str]:
        """Globs in the order written, and then names, so that the last is the most particular."""
        matching = [pattern for pattern in self.tolerances if self.matches(pattern, names)]
        ranks = {name: rank for rank, name in enumerate(names)}
        return sorted(matching, key=lambda pattern: ranks.get(self.tidy(pattern), -1))

    def rules(self, names: Names) -> Rules:
        return self.under(self.patterns_of(names)) if self.tolerances else self.usual

    def under(self, patterns: Iterable[str], wider: Rules | None = None) -> Rules:
        """The rules of a field that these entries of `tolerances` apply to."""
        real, whole = wider or self.usual
        for pattern in patterns:
            self._unused_tolerances.discard(pattern)
            own = self.tolerances[pattern]
            real, whole = (own.over(rule)._replace(reach="named") for rule in (real, whole))
        return Rules(real, whole)

    def report_unused(self, context: Context, *, strict: bool, names: Collection[str] = ()) -> None:
        """Unless `strict`, an unused tolerance only warns: a failure may have hidden its field."""

        def hint(pattern: str) -> str:
            meant = nearest(pattern, names)
            return f"; did you mean {meant!r}?" if meant and meant != pattern else ""

        for pattern in sorted(self._unused_ignores):
            context.warn(f"ignore {pattern!r} matches nothing{hint(pattern)}")
        for pattern in sorted(self._unused_tolerances):
            message = f"tolerances: {pattern!r} matches no numbers that are compared{hint(pattern)}"
            if strict:
                raise SymtestError(message)
            context.warn(message)
