"""The elements of two datasets of one shape and type, a block at a time."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np

from symtest import SymtestError
from symtest_numbers import EXACT, USUAL
from symtest_numbers.tally import Tally, Where, shifted

from ._paths import Policy
from ._types import canonical

UNREADABLE = (OSError, KeyError, ValueError, TypeError, RuntimeError)
BLOCK_BYTES = 4 * 2**20
RAW_BYTES = 2**19
"""Read at a time on the fast path: both sides and the temporaries fit the processor's cache."""
_THREADS = min(os.cpu_count() or 1, 4)


class Values:
    def __init__(
        self,
        policy: Policy,
        window: tuple[slice, slice],
        tally: Tally,
        progress: Callable[[float], None],
        file_size: int,
    ) -> None:
        self._policy = policy
        self._window = window
        self._tally = tally
        self._progress = progress
        self._file_size = file_size or 1
        self._bytes_done = self._inside = self._outside = 0

    def require_some(self) -> None:
        if self._outside and not self._inside:
            raise SymtestError("the range leaves no value to compare")

    def compare(self, path: str, old: Any, new: Any) -> None:
        cuts = itertools.chain(self._window, itertools.repeat(slice(None)))
        axes = [range(length)[cut] for length, cut in zip(old.shape, cuts, strict=False)]
        count = math.prod(map(len, axes))
        self._inside += count
        self._outside += old.size - count
        if not count:
            self._policy.rule(path, USUAL)
        elif (
            count == old.size
            and old.nbytes > RAW_BYTES
            and old.dtype == new.dtype
            and _is_raw(old)
            and _is_raw(new)
        ):
            self._compare_raw(path, old, new)
        else:
            for block in _blocks(axes, old.chunks or new.chunks, old.dtype.itemsize):
                shape = tuple(cut.stop - cut.start for cut in block)
                where = _where(path, shape, [cut.start for cut in block])
                self._judge(path, _read(old, block), _read(new, block), where, (old.file, new.file))
                self._advance(math.prod(shape) * old.id.get_storage_size() // old.size)

    def _judge(
        self,
        path: str,
        old: Any,
        new: Any,
        where: Where,
        files: tuple[Any, Any],
        *,
        field: bool = False,
    ) -> None:
        """The arrays have one row for each element; further axes belong to its type."""
        if old.ndim > 1:
            outer, inner = where, old.shape[1:]
            size = math.prod(inner)

            def where(index: int) -> str:
                return outer(index // size) + _index(np.unravel_index(index % size, inner))

            old, new = old.reshape(-1), new.reshape(-1)
        kind = old.dtype.kind
        for name in old.dtype.names or ():
            if not self._policy.ignores(own := f"{path}{'.' if field else ':'}{name}"):
                self._judge(
                    own, old[name], new[name], _suffixed(where, f".{name}"), files, field=True
                )
        if old.dtype.names:
            return
        if kind in "fciu" and not h5py.check_enum_dtype(old.dtype):
            whole = kind in "iu"
            rule = self._policy.rule(path, EXACT if whole else USUAL, exact=whole and field)
            self._tally.add(old, new, rule, where, label=path)
        elif kind != "O":
            for index in np.flatnonzero(old != new).tolist():
                self._differ(where, index, old, new, files)
        else:
            self._judge_objects(path, old, new, where, files, field=field)

    def _judge_objects(
        self, path: str, old: Any, new: Any, where: Where, files: tuple[Any, Any], *, field: bool
    ) -> None:
        alike = []
        for index, (left, right) in enumerate(zip(old, new, strict=True)):
            if isinstance(left, np.ndarray) and len(left) == len(right):
                alike.append(index)
            elif isinstance(left, np.ndarray) or (
                left != right and canonical(left, files[0]) != canonical(right, files[1])
            ):
                self._differ(where, index, old, new, files)
        if alike:
            starts = np.cumsum([0, *map(len, old[alike])])

            def within(index: int) -> str:
                row = int(np.searchsorted(starts, index, "right")) - 1
                return f"{where(alike[row])}[{index - starts[row]}]"

            self._judge(
                path,
                np.concatenate(old[alike]),
                np.concatenate(new[alike]),
                within,
                files,
                field=field,
            )

    def _differ(self, where: Where, index: int, old: Any, new: Any, files: tuple[Any, Any]) -> None:
        if self._tally.room:
            self._tally.differ(
                where(index),
                canonical(old[index], files[0]),
                canonical(new[index], files[1]),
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
        self._progress(self._bytes_done / self._file_size)


def _is_raw(dataset: Any) -> bool:
    """Whether the file holds it as one run of numbers, just as numpy would."""
    stored = dataset.id
    return bool(
        dataset.dtype.kind in "fciu"
        and not dataset.dtype.metadata
        and not dataset.external
        and stored.get_create_plist().get_layout() == h5py.h5d.CONTIGUOUS
        and stored.get_storage_size() == dataset.nbytes
        and stored.get_type() == h5py.h5t.py_create(dataset.dtype)
    )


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


def _read(dataset: Any, block: tuple[slice, ...]) -> Any:
    try:
        data = dataset[block or ...]
    except UNREADABLE as error:
        raise OSError(
            f"cannot read it in {os.path.basename(dataset.file.filename)}: {error}"
        ) from None
    if not isinstance(data, np.ndarray) or data.dtype.kind != dataset.dtype.base.kind:
        held = np.empty(1, dataset.dtype)  # A scalar that h5py has unwrapped.
        held[0] = data
        return held
    return data.reshape(-1, *dataset.dtype.shape)


def _index(indexes: Any) -> str:
    return f"[{', '.join(map(str, indexes))}]" if len(indexes) else ""


def _where(path: str, shape: tuple[int, ...], origin: list[int]) -> Where:
    return lambda index: (
        path + _index(np.add(np.unravel_index(index, shape), origin) if shape else ())
    )


def _suffixed(where: Where, suffix: str) -> Where:
    return lambda index: where(index) + suffix
