"""How a loader reads the line of an action whose verbs differ from each other."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from symtest import Action


class Shape(NamedTuple):
    """What `Action.verbatim_after` and `Action.prints` say, for one line."""

    verbatim_after: int | None
    prints: bool
    exits: bool
    """What it prints comes with an exit code."""
    reads: bool = False
    """It takes a `stdin`, which `symtest_steps.running.input_of` gives it."""
    defines: tuple[str, ...] = ()
    """The variables that it sets for later lines."""


@runtime_checkable
class Shaped(Protocol):
    """An action may offer this."""

    def shape(self, words: Sequence[str]) -> Shape:
        """The words are the line's, split at white space. It never raises: `validate` does."""


def shape_of(action: Action, words: Sequence[str]) -> Shape:
    if isinstance(action, Shaped):
        return action.shape(words)
    return Shape(action.verbatim_after, action.prints, action.prints)
