"""Cutting two arrays into blocks, and reading those."""

from __future__ import annotations

import itertools
import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from ._field import Box, Field

BLOCK_BYTES = 2 * 2**20
_LARGEST_TILE = 32 * 2**20
_OBJECT_BYTES = 64
"""A guess at what a text or a ragged row takes."""
_THREADS = min(os.cpu_count() or 1, 4)
_T = TypeVar("_T")
Block = tuple[Box, tuple[Any, Any] | None]


def boxes(axes: Sequence[range], old: Field, new: Field) -> Iterator[Box]:
    """Boxes of whole chunks that cover the axes, so that no chunk is unpacked twice."""
    dtypes = old.data.dtype, new.data.dtype
    itemsize = max(_OBJECT_BYTES if each.hasobject else each.itemsize or 1 for each in dtypes)
    known = [each.chunks for each in (old, new) if each.chunks] or [(1,) * len(axes)]
    shape = [max(*sizes, 1) for sizes in zip(*known, strict=True)]
    if math.prod(shape) * itemsize > _LARGEST_TILE:
        shape = list(known[0])
    for axis in range(len(axes))[:: 1 if old.is_fortran and new.is_fortran else -1]:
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


def blocks(
    axes: Sequence[range], old: Field, new: Field, clears: Callable[[Any, Any], bool]
) -> Generator[Block, None, None]:
    """Each box, with what both sides hold there; or with None, if `clears` has held of that."""

    def screened(box: Box) -> Any:
        sides = old.data[box], new.data[box]
        # In the thread that has read them, while they are in its processor's cache.
        return None if clears(*sides) else sides

    every = boxes(axes, old, new)
    is_large = math.prod(map(len, axes)) * old.data.dtype.itemsize > 2 * BLOCK_BYTES
    if not is_large or "none" in (old.threads, new.threads):
        yield from ((box, (old.data[box], new.data[box])) for box in every)
    elif old.threads == new.threads == "many":
        with ThreadPoolExecutor(_THREADS) as pool:
            for box, sides in _ahead((box, pool.submit(screened, box)) for box in every):
                yield box, sides.result()
    else:
        with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
            read_old, read_new = old.data.__getitem__, new.data.__getitem__
            reads = ((box, one.submit(read_old, box), other.submit(read_new, box)) for box in every)
            for box, left, right in _ahead(reads):
                yield box, (left.result(), right.result())


def _ahead(jobs: Iterator[_T]) -> Iterator[_T]:
    """The same jobs, with the next few already started."""
    started = deque(itertools.islice(jobs, _THREADS + 1))
    while started:
        started.extend(itertools.islice(jobs, 1))
        yield started.popleft()
