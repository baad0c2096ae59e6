"""What a line asks for, once its variables have been filled in."""

from collections.abc import Sequence
from typing import NamedTuple

from symtest import SymtestError


class Order(NamedTuple):
    conditions: tuple[str, ...]
    """Each without its brackets."""
    negated: bool
    name: str
    args: tuple[str, ...]

    @classmethod
    def of(cls, words: Sequence[str]) -> "Order":
        count = next((n for n, w in enumerate(words) if w[:1] + w[-1:] != "[]"), len(words))
        if not (rest := words[count:]):
            raise SymtestError("no command follows the condition")
        if (negated := rest[0] == "!") and not rest[1:]:
            raise SymtestError("no command follows the !")
        conditions = tuple(word[1:-1].strip() for word in words[:count])
        return cls(conditions, negated, rest[negated], tuple(rest[negated + 1 :]))

    def option(self, prefix: str) -> tuple[str | None, tuple[str, ...]]:
        """What follows the prefix in the first argument, if that has it, and the arguments left."""
        if self.args and self.args[0].startswith(prefix):
            return self.args[0].removeprefix(prefix), self.args[1:]
        return None, self.args
