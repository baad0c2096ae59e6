"""Masking every text in a result, whatever types its plugins have put there."""

import copy
import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from itertools import islice
from typing import Any

from symtest import (
    Attachment,
    Baseline,
    Call,
    Case,
    Comparison,
    Difference,
    Excerpt,
    Failure,
    Location,
    Proposal,
    Report,
    Result,
    Session,
)
from symtest_flags import Settings, Variant
from symtest_masking import Secrets

from ._showing import Original

_KEPT: dict[type, tuple[str, ...]] = {
    Location: Location._fields,
    Baseline: Baseline._fields,
    Proposal: ("content", "digest"),
    Case: ("name", "id", "source", "folder", "format", "leftovers"),
    Variant: Variant._fields,
    Settings: Settings._fields,
    Call: ("action", "check"),
    Failure: ("kind",),
    Result: ("worker",),
    Report: ("name",),
}
"""What finds a file or a test, and symtest's own words. Masks would break these for programs."""
_BYTE = re.compile("0x[0-9a-f]{2}")


class Walk:
    """What holds no secret comes back as the same object."""

    def __init__(self, session: Session, secrets: Secrets) -> None:
        self._secrets = secrets
        self._done: dict[int, tuple[object, object]] = {}
        # Reporters see each case three times, and may know it by its identity.
        self._cases: dict[int, tuple[Case, Case, int]] = session.shared(__name__, dict)
        self._by_type: dict[type, Callable[[Any], Any]] = {
            Case: self._case,
            Excerpt: self._excerpt,
            Attachment: self._attachment,
            Comparison: self._comparison,
            Difference: self._difference,
        }

    def masked(self, value: Any) -> Any:
        if not isinstance(value, str | bytes | tuple | list | set | frozenset | Mapping):
            if not dataclasses.is_dataclass(value) or isinstance(value, type):
                return value
        elif not value or isinstance(value, Enum):
            return value
        if id(value) not in self._done:
            self._done[id(value)] = value, value  # It may hold itself.
            self._done[id(value)] = value, self._by_type.get(type(value), self._any)(value)
        return self._done[id(value)][1]

    def _any(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._secrets.mask(value)
        if isinstance(value, bytes):
            return self._secrets.mask_bytes(value)
        if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
            return self._record(value)
        if isinstance(value, Mapping):
            keys, items = [*map(self._key, value)], [*map(self.masked, value.values())]
            is_same = _are_same(keys, value) and _are_same(items, value.values())
            return value if is_same else dict(zip(keys, items, strict=True))
        items = [*map(self.masked, value)]
        if _are_same(items, value):
            return value
        return next(kind for kind in (tuple, list, set, frozenset) if isinstance(value, kind))(
            items
        )

    def _key(self, key: object) -> object:
        """Most keys are a program's words, which a piece of a secret must not change."""
        return self.masked(key) if isinstance(key, str) and self._secrets.held_in(key) else key

    def _record(self, record: Any) -> Any:
        is_tuple = isinstance(record, tuple)
        names = record._fields if is_tuple else [each.name for each in dataclasses.fields(record)]
        kept, changes = _KEPT.get(type(record), ()), {}
        for name in names:
            old = getattr(record, name, None)
            if name not in kept and (new := self.masked(old)) is not old:
                changes[name] = new
        if not changes:
            return record
        if is_tuple:
            return record._replace(**changes)
        # Its constructor might refuse a masked value.
        record = copy.copy(record)
        for name, new in changes.items():
            object.__setattr__(record, name, new)
        return record

    def _case(self, case: Case) -> Case:
        _, masked, known_then = self._cases.get(id(case), (case, case, 0))
        if (known := len(self._secrets)) != known_then:
            masked = self._record(masked)
            if masked is not case and not masked.trait(Original):
                masked = dataclasses.replace(masked, traits=(*masked.traits, Original(case)))
            self._cases[id(case)] = case, masked, known
        return masked

    def _excerpt(self, excerpt: Excerpt) -> Excerpt:
        """Reports join the two streams, so a secret may start in one and end in the other."""
        secrets, (command, code, stdout, stderr) = self._secrets, excerpt
        masked = Excerpt(self.masked(command), code, stdout, stderr)
        if stdout and stderr:
            seam = len(stdout)
            for start, end in secrets.spans(stdout + stderr):
                if start < seam < end:
                    stdout = secrets.mask(stdout, [(start, seam)])
                    stderr = secrets.mask(stderr, [(0, end - seam)])
        masked = masked._replace(stdout=secrets.mask(stdout), stderr=secrets.mask(stderr))
        return excerpt if masked == excerpt else masked

    def _attachment(self, attachment: Attachment) -> Attachment:
        name, data, media_type = attachment
        data = self._secrets.mask_bytes(data, keep_length=not media_type.startswith("text/"))
        return Attachment(self.masked(name), data, media_type)

    def _difference(self, difference: Difference) -> Difference:
        position, expected, actual, kind = difference
        return Difference(self.masked(position), self._side(expected), self._side(actual), kind)

    def _side(self, value: object) -> object:
        """It may be of any type, such as a number or an array, and reports show it as text."""
        masked = self.masked(value)
        if masked is None or isinstance(masked, str) or not self._secrets.held_in(repr(masked)):
            return masked
        return self._secrets.mask(repr(masked))

    def _comparison(self, comparison: Comparison) -> Comparison:
        """A list of single bytes, or of a table's rows, may spell a secret."""
        differences = comparison.differences
        for side in ("expected", "actual"):
            values = [str(getattr(each, side)) for each in differences]
            data = bytes(int(value, 16) for value in values if _BYTE.fullmatch(value))
            if self._secrets.mask_bytes(data) != data:
                hidden: dict[str, Any] = {side: "0x**"}
                differences = tuple(
                    each._replace(**hidden) if _BYTE.fullmatch(value) else each
                    for each, value in zip(differences, values, strict=True)
                )
            differences = self._as_rows(differences, side)
        masked: Comparison = self._record(dataclasses.replace(comparison, differences=differences))
        return masked

    def _as_rows(self, differences: tuple[Difference, ...], side: str) -> tuple[Difference, ...]:
        """With that side's texts masked together. A mask never takes in the end of a line."""
        sides = [getattr(each, side) for each in differences]
        whole = "\n".join(each for each in sides if isinstance(each, str))
        if (masked := self._secrets.mask(whole)) == whole:
            return differences
        lines, changed = iter(masked.split("\n")), []
        for difference, text in zip(differences, sides, strict=True):
            own = text
            if isinstance(text, str):
                own = "\n".join(islice(lines, text.count("\n") + 1))
            changed.append(difference._replace(**{side: own}))
        return tuple(changed)


def _are_same(these: Iterable[object], those: Iterable[object]) -> bool:
    return all(one is other for one, other in zip(these, those, strict=True))
