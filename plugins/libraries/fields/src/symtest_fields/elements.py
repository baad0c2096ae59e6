"""The elements of two fields of one shape and kind, a block at a time."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from symtest_numbers.clearing import arrays_surely_match
from symtest_numbers.tally import Grid, Tally, Where

from ._boxes import blocks
from ._field import Field, subscript
from ._policy import ArrayPolicy


def is_quantity(dtype: Any) -> bool:
    """Whether a tolerance can apply. Enums and bit fields have metadata, and take none."""
    return dtype.kind in "fciu" and not dtype.metadata


class _Subject(NamedTuple):
    """A field on both sides, or one member of its records."""

    old: Field
    new: Field
    member: str = ""

    @property
    def label(self) -> str:
        return self.old.label(self.member)


class Elements:
    def __init__(self, policy: ArrayPolicy, tally: Tally, skipped: Collection[str] = ()) -> None:
        """`skipped` holds the labels of what has been judged in another way."""
        self.compared = 0
        self._policy = policy
        self._tally = tally
        self._skipped = skipped
        tally.positions_name_fields = True

    def compare(
        self,
        old: Field,
        new: Field,
        axes: Sequence[range] | None = None,
        advance: Callable[[int], None] = lambda count: None,
    ) -> None:
        """`axes` is the part to compare. `advance` is told of each block's number of elements."""
        if not old.data.dtype.names and self._tally.passes_over(old.name):
            return
        subject = _Subject(old, new)
        axes = [range(length) for length in old.shape] if axes is None else axes
        if not all(axes):
            # A tolerance that names an empty field is in use all the same.
            self._judge(subject, np.empty(0, old.data.dtype), np.empty(0, new.data.dtype), str)
            return
        with contextlib.closing(blocks(axes, old, new, self._screen(subject))) as reading:
            for box, sides in reading:
                shape = tuple(cut.stop - cut.start for cut in box)
                if sides:
                    origin = tuple(cut.start for cut in box)
                    where: Where = Grid(old.place, shape, origin, whole=(*axes,), axes=old.axes)
                    if old.rows is not None and len(box) == 1:
                        where = self._tally.along(where, "row", old.rows[box[0]])
                    self._judge(subject, _rows(sides[0], shape), _rows(sides[1], shape), where)
                else:
                    self.compared += 1
                advance(math.prod(shape))

    def _screen(self, subject: _Subject) -> Callable[[Any, Any], bool]:
        """A test for any thread, which holds of blocks that need no closer look."""
        dtype, name = subject.old.data.dtype, subject.old.name
        if not is_quantity(dtype) or subject.old.is_exact or self._tally.wants_all:
            return lambda old, new: False
        rule = self._policy.rule(name, "", is_whole=dtype.kind in "iu")
        return lambda old, new: arrays_surely_match(old, new, rule)

    def _judge(self, subject: _Subject, old: Any, new: Any, where: Where) -> None:
        """The arrays have one row for each element; further axes belong to its type."""
        if old.ndim > 1:
            where, old, new = _within(where, old.shape[1:]), old.reshape(-1), new.reshape(-1)
        if old.dtype.names:
            for name in old.dtype.names:
                own = subject._replace(member=f"{subject.member}.{name}".removeprefix("."))
                if not self._policy.leaves_out(subject.old.name, own.member):
                    self._judge(own, old[name], new[name], _suffixed(where, f".{name}"))
            return
        if subject.label in self._skipped:
            return
        self.compared += 1
        is_whole = old.dtype.kind in "iu"
        if np.ma.isMaskedArray(old) or np.ma.isMaskedArray(new):
            old, new = self._unmasked(subject, old, new, where)
        if is_quantity(old.dtype) and not subject.old.is_exact:
            rule = self._policy.rule(subject.old.name, subject.member, is_whole=is_whole)
            self._tally.add(old, new, rule, where, label=subject.label)
        elif old.dtype.kind == "O":
            self._judge_objects(subject, old, new, where)
        else:
            # NaN and NaT are the values that differ from themselves.
            unequal = (old != new) & ((old == old) | (new == new))
            self._differ(subject, old, new, where, np.flatnonzero(unequal).tolist())

    def _unmasked(self, subject: _Subject, old: Any, new: Any, where: Where) -> tuple[Any, Any]:
        """A missing value matches only a missing value. Both sides are then blanked there."""
        left, right = np.ma.getmask(old), np.ma.getmask(new)
        sides = np.ma.getdata(old), np.ma.getdata(new)
        if not (either := left | right).any():
            return sides
        if self._tally.plots and is_quantity(old.dtype):
            return np.where(left, np.nan, sides[0]), np.where(right, np.nan, sides[1])
        self._differ(subject, old, new, where, np.flatnonzero(left != right).tolist())
        blanked = sides[0].copy(), sides[1].copy()
        for side in blanked:
            side[either] = np.zeros((), side.dtype)
        return blanked

    def _judge_objects(self, subject: _Subject, old: Any, new: Any, where: Where) -> None:
        alike: list[int] = []
        unlike: list[int] = []
        for index, (left, right) in enumerate(zip(old, new, strict=True)):
            if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
                (alike if np.shape(left) == np.shape(right) else unlike).append(index)
            elif left != right and subject.old.plain(left) != subject.new.plain(right):
                unlike.append(index)
        self._differ(subject, old, new, where, unlike)
        if alike:
            starts = np.cumsum([0, *map(len, old[alike])])

            def within(index: int) -> str:
                row = int(np.searchsorted(starts, index, "right")) - 1
                return f"{where(alike[row])}[{index - starts[row]}]"

            self._judge(subject, joined(old[alike]), joined(new[alike]), within)

    def _differ(
        self, subject: _Subject, old: Any, new: Any, where: Where, indexes: Sequence[int]
    ) -> None:
        listed = indexes[: self._tally.room]
        for index in listed:
            values = subject.old.plain(old[index]), subject.new.plain(new[index])
            self._tally.differ(where(index), *values, "content", subject.label)
        self._tally.count_unlisted(len(indexes) - len(listed), subject.label)


def _rows(values: Any, shape: tuple[int, ...]) -> Any:
    values = np.asanyarray(values)
    if values.shape[: len(shape)] != shape:
        raise ValueError(f"a block of shape {shape} was read with shape {values.shape}")
    return values.reshape(math.prod(shape), *values.shape[len(shape) :])


def joined(parts: Any) -> Any:
    """One array from several, which may be masked."""
    # Unless told the type, numpy would drop what marks an enum or a bit field.
    values = np.concatenate(list(map(np.ma.getdata, parts)), dtype=parts[0].dtype)
    if not any(map(np.ma.isMaskedArray, parts)):
        return values
    return np.ma.MaskedArray(values, np.concatenate(list(map(np.ma.getmaskarray, parts))))


def _within(outer: Where, inner: tuple[int, ...]) -> Where:
    size = math.prod(inner)
    return lambda index: outer(index // size) + subscript(np.unravel_index(index % size, inner))


def _suffixed(where: Where, suffix: str) -> Where:
    if isinstance(where, Grid):
        return replace(where, name=lambda index: where.name(index) + suffix)
    return lambda index: where(index) + suffix
