"""A field of a document is all the numbers whose paths differ only in their indexes."""

from __future__ import annotations

from symtest_numbers import FieldName

_ITEMS = "[*]"


class Place:
    """A path with no indexes. Each is made once, so that a walk only looks it up."""

    def __init__(self, steps: tuple[str | None, ...] = ()) -> None:
        """A step is a member's name, or None for the items of a list."""
        self.steps = steps
        self._below: dict[str | None, Place] = {}
        self._field: FieldName | None = None

    def below(self, step: str | None) -> Place:
        if step not in self._below:
            self._below[step] = Place((*self.steps, step))
        return self._below[step]

    @property
    def field(self) -> FieldName:
        """`runs.u`, which also answers to `runs`, `runs[*].u` and `u`."""
        if not self._field:
            members = [step for step in self.steps if step is not None]
            spelt = "".join(_ITEMS if step is None else f".{step}" for step in self.steps)
            enclosing = (".".join(members[:count]) for count in range(1, len(members)))
            aliases = (*enclosing, *members[-1:], spelt.removeprefix("."))
            self._field = FieldName(".".join(members) or "root", aliases)
        return self._field
