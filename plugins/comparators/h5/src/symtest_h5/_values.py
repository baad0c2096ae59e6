"""The elements of two datasets of one shape and type, a block at a time."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from symtest import Context, SymtestError
from symtest_numbers import EXACT, USUAL
from symtest_numbers.tally import Tally, Where, shifted

from ._paths import Policy
from ._plain import Plain
from ._reading import Elements
from ._types import is_quantity

BLOCK_BYTES = 4 * 2**20
RAW_BYTES = 2**19
"""Read at a time on the fast path: both sides and the temporaries fit the processor's cache."""
_THREADS = min(os.cpu_count() or 1, 4)


class _Subject(NamedTuple):
    """A dataset on both sides, or one field of it."""

    path: str
    old: Elements
    new: Elements
    field: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.field}" if self.field else self.path


class Values:
    def __init__(
        self,
        policy: Policy,
        window: tuple[slice, slice],
        tally: Tally,
        context: Context,
        file_size: int,
    ) -> None:
        self.plain = Plain()
        self._policy = policy
        self._window = window
        self._tally = tally
        self._context = context
        self._file_size = file_size or 1
        self._bytes_done = self._inside = self._outside = self._scalars = 0
        self._missed = ""

    def require_some(self) -> None:
        if self._outside and not self._inside:
            raise SymtestError("the range leaves no value to compare")
        if self._outside and self._inside == self._scalars:
            self._context.warn("the range lies outside every array, so only scalars were compared")
        elif self._missed:
            self._context.warn(
                f"the range lies outside {self._missed}, so none of its values was compared;"
                " give it a check of its own, and `ignore` it here"
            )

    def compare(self, path: str, old: Elements, new: Elements) -> None:
        shape, size = old.dataset.shape, old.dataset.size
        cuts = itertools.chain(self._window, itertools.repeat(slice(None)))
        axes = [range(length)[cut] for length, cut in zip(shape, cuts, strict=False)]
        count = math.prod(map(len, axes))
        self._inside += count
        self._outside += size - count
        self._scalars += not shape
        if not count:
            self._missed = self._missed or (path if size else "")
            self._policy.rule(path, USUAL)
            return
        is_large = count * old.dtype.itemsize > RAW_BYTES
        if is_large and count == size and old.dtype == new.dtype and old.is_raw and new.is_raw:
            self._compare_raw(path, old.dataset, new.dataset)
            return
        if is_large and old.is_unwritten and new.is_unwritten:
            axes = [axis[:1] for axis in axes]  # Every element is the fill value.
        stored = old.dataset.id.get_storage_size()
        for block in _blocks(axes, old.dataset.chunks or new.dataset.chunks, old.dtype.itemsize):
            shape = tuple(cut.stop - cut.start for cut in block)
            where = _where(path, shape, [cut.start for cut in block])
            self._judge(_Subject(path, old, new), old.read(block), new.read(block), where)
            self._advance(math.prod(shape) * stored // size)

    def _judge(self, subject: _Subject, old: Any, new: Any, where: Where) -> None:
        """The arrays have one row for each element; further axes belong to its type."""
        if old.ndim > 1:
            outer, inner = where, old.shape[1:]
            size = math.prod(inner)

            def where(index: int) -> str:
                return outer(index // size) + _index(np.unravel_index(index % size, inner))

            old, new = old.reshape(-1), new.reshape(-1)
        if old.dtype.names:
            for name in old.dtype.names:
                own = subject._replace(field=f"{subject.field}.{name}" if subject.field else name)
                if not self._policy.ignores(str(own)):
                    self._judge(own, old[name], new[name], _suffixed(where, f".{name}"))
        elif is_quantity(old.dtype):
            whole = old.dtype.kind in "iu"
            rule = self._policy.rule(
                subject.path,
                EXACT if whole else USUAL,
                subject.field,
                exact=whole and bool(subject.field),
            )
            self._tally.add(old, new, rule, where, label=str(subject))
        elif old.dtype.kind == "O":
            self._judge_objects(subject, old, new, where)
        else:
            unequal = old != new
            if old.dtype.kind in "mM":
                unequal &= ~(np.isnat(old) & np.isnat(new))
            for index in np.flatnonzero(unequal).tolist():
                self._differ(subject, old, new, where, index)

    def _judge_objects(self, subject: _Subject, old: Any, new: Any, where: Where) -> None:
        alike, plain = [], self.plain.value
        for index, (left, right) in enumerate(zip(old, new, strict=True)):
            if isinstance(left, np.ndarray) and len(left) == len(right):
                alike.append(index)
            elif isinstance(left, np.ndarray) or (
                left != right and plain(left, subject.old.owner) != plain(right, subject.new.owner)
            ):
                self._differ(subject, old, new, where, index)
        if alike:
            starts = np.cumsum([0, *map(len, old[alike])])

            def within(index: int) -> str:
                row = int(np.searchsorted(starts, index, "right")) - 1
                return f"{where(alike[row])}[{index - starts[row]}]"

            self._judge(subject, _joined(old[alike]), _joined(new[alike]), within)

    def _differ(self, subject: _Subject, old: Any, new: Any, where: Where, index: int) -> None:
        if self._tally.room:
            self._tally.differ(
                where(index),
                self.plain.value(old[index], subject.old.owner),
                self.plain.value(new[index], subject.new.owner),
                "content",
            )
        else:
            self._tally.total += 1

    def _compare_raw(self, path: str, old: Any, new: Any) -> None:
        """Reads the files directly, since h5py lets only one thread work at a time."""
        rule = self._policy.rule(path, EXACT if old.dtype.kind in "iu" else USUAL)
        dtype, size, where = old.dtype, old.size, _where(path, old.shape, [0] * old.ndim)
        places = [(node.file.filename, node.id.get_offset()) for node in (old, new)]
        step = max(RAW_BYTES // dtype.itemsize, 1)

        def compare_part(part: int) -> Tally:
            tally, buffers = Tally(analyse=self._tally.analyse), np.empty((2, step), dtype)
            stop = size * (part + 1) // _THREADS
            with open(places[0][0], "rb", 0) as left, open(places[1][0], "rb", 0) as right:
                for start in range(size * part // _THREADS, stop, step):
                    pair = buffers[:, : stop - start]
                    for file, (name, offset), buffer in zip(
                        (left, right), places, pair, strict=True
                    ):
                        if (
                            os.preadv(file.fileno(), [buffer], offset + start * dtype.itemsize)
                            < buffer.nbytes
                        ):
                            raise OSError(f"{name} is truncated")
                    tally.add(pair[0], pair[1], rule, shifted(where, start), label=path)
                    self._advance(pair[0].nbytes)
            return tally

        with ThreadPoolExecutor(_THREADS) as pool:
            for tally in pool.map(compare_part, range(_THREADS)):
                self._tally.merge(tally)

    def _advance(self, count: int) -> None:
        self._bytes_done += count
        self._context.progress(self._bytes_done / self._file_size)


def _joined(rows: Any) -> Any:
    """Unless told the type, numpy would drop what marks an enum or a bit field."""
    return np.concatenate(rows, dtype=rows[0].dtype)


def _blocks(
    axes: list[range], chunks: tuple[int, ...] | None, itemsize: int
) -> Iterator[tuple[slice, ...]]:
    """Boxes of whole chunks that cover the axes, so that no chunk is decompressed twice."""
    shape = list(chunks or [1] * len(axes))
    for axis in reversed(range(len(axes))):
        room = max(BLOCK_BYTES // (itemsize * math.prod(shape)), 1)
        shape[axis] *= min(room, math.ceil(axes[axis].stop / shape[axis]))
    cuts = [
        [
            slice(max(start, axis.start), min(start + step, axis.stop))
            for start in range(axis.start - axis.start % step, axis.stop, step)
        ]
        for axis, step in zip(axes, shape, strict=True)
    ]
    return itertools.product(*cuts)


def _index(indexes: Any) -> str:
    return f"[{', '.join(map(str, indexes))}]" if len(indexes) else ""


def _where(path: str, shape: tuple[int, ...], origin: list[int]) -> Where:
    return lambda index: (
        path + _index(np.add(np.unravel_index(index, shape), origin) if shape else ())
    )


def _suffixed(where: Where, suffix: str) -> Where:
    return lambda index: where(index) + suffix
