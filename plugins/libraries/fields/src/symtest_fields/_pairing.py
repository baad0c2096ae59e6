"""The fields of two files, paired by name."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from symtest import Context, SymtestError, unknown
from symtest_numbers.tally import Tally

from ._field import Field
from ._policy import ArrayPolicy
from .elements import Elements
from .interpolation import Interpolation

_KINDS = {"f": "float", "c": "complex", "i": "integer", "u": "integer", "S": "bytes", "U": "text"}


class Pairing:
    def __init__(
        self,
        old: Mapping[str, Field],
        new: Mapping[str, Field],
        policy: ArrayPolicy,
        tally: Tally,
        context: Context,
    ) -> None:
        self._old = old
        self._new = new
        self._policy = policy
        self._tally = tally
        self._context = context
        self._size = sum(math.prod(field.shape) for field in old.values()) or 1
        self._done = 0

    def compare(self, interpolate: str | None) -> None:
        policy, tally, every = self._policy, self._tally, {**self._new, **self._old}
        names = {
            name
            for field in every.values()
            for member in _members(field)
            for name in policy.names_of(field.name, member)
        }
        policy.learn(names)
        interpolation = None if interpolate is None else self._interpolation(interpolate)
        elements = Elements(policy, tally, [interpolation.label] if interpolation else [])
        kept = [name for name in {**self._old, **self._new} if not policy.leaves_out(name)]
        # What is missing or reshaped comes first, since it often explains the rest.
        for pair in [pair for name in kept if (pair := self._pair(name, interpolation))]:
            elements.compare(*pair, advance=self._advance)
        if not tally.total and not elements.compared:
            if every:
                raise SymtestError("the options leave no field to compare")
            self._context.warn("neither file holds a field; check what the program writes")
        policy.report_unused(self._context, strict=not tally.total, names=names)

    def _interpolation(self, wanted: str) -> Interpolation | None:
        places = {
            (field.name, member): self._policy.names_of(field.name, member)[-2:]
            for field in self._old.values()
            for member in _members(field)
        }
        tidy = self._policy.tidy(wanted)
        found = [place for place, names in places.items() if tidy == names[1]]
        found = found or [place for place, names in places.items() if tidy == names[0]]
        if len(found) != 1:
            labels = [places[place][1] for place in found or places]
            problem = f"{wanted!r} may be {' or '.join(labels)}"
            raise SymtestError(
                f"interpolate: {problem if found else unknown('field', wanted, labels)}"
            )
        name, member = found[0]
        if name not in self._new:
            self._tally.differ(name, "the points to interpolate between", None, "missing_field")
            return None
        return Interpolation(self._old[name], self._new[name], member, self._tally)

    def _pair(self, name: str, interpolation: Interpolation | None) -> tuple[Field, Field] | None:
        """None, with the difference counted, unless their elements can be compared."""
        old, new = self._old.get(name), self._new.get(name)
        if not old or not new:
            kind = "missing_field" if old else "extra_field"
            self._tally.differ(name, old and _outline(old), new and _outline(new), kind, name)
            return None
        if interpolation and not (new := interpolation.moved(old, new)):
            return None
        if old.shape != new.shape:
            self._tally.differ(name, _outline(old), _outline(new), "shape", name)
        elif not self._have_one_type(old, new):
            self._tally.differ(name, _type(old), _type(new), "type", name)
        else:
            return old, new
        return None

    def _have_one_type(self, old: Field, new: Field) -> bool:
        """Under a tolerance, numbers of one kind may differ in width."""
        if _type(old) == _type(new):
            return True
        left, right = old.data.dtype, new.data.dtype
        if (
            old.type
            or new.type
            or old.is_exact
            or _KINDS.get(left.kind, 0) != _KINDS.get(right.kind)
        ):
            return False
        keeps_every_digit = _KINDS.get(np.promote_types(left, right).kind) == _KINDS[left.kind]
        return keeps_every_digit and not self._policy.rule(old.name, "", is_whole=False).is_exact

    def _advance(self, count: int) -> None:
        self._done += count
        self._context.progress(self._done / self._size)


def _members(field: Field) -> Iterator[str]:
    yield ""
    yield from field.data.dtype.names or ()


def _type(field: Field) -> str:
    return field.type or _describe(field.data.dtype)


def _describe(dtype: Any) -> str:
    """Leaves out byte order, padding and the length of text."""
    if dtype.names:
        return f"{{{', '.join(f'{name}: {_describe(dtype[name])}' for name in dtype.names)}}}"
    if dtype.subdtype:
        return f"{_describe(dtype.base)}{list(dtype.shape)}"
    return _KINDS[dtype.kind] if dtype.kind in "SU" else str(dtype.name)


def _outline(field: Field) -> Any:
    """An attribute's value, or else what kind of array it is."""
    if field.is_exact and math.prod(field.shape) <= 20 and 0 not in field.shape:
        return field.plain(field.read_whole())
    return f"{_type(field)}{list(field.shape)}"
