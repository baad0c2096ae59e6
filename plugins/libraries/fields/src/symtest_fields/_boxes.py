"""Cutting two arrays into blocks, and reading those."""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ._field import Box, Field

BLOCK_BYTES = 2 * 2**20
_LARGEST_TILE = 32 * 2**20
_OBJECT_BYTES = 64
"""A guess at what a text or a ragged row takes."""
_AHEAD = 2


def boxes(axes: Sequence[range], old: Field, new: Field) -> Iterator[Box]:
    """Boxes of whole chunks that cover the axes, so that no chunk is unpacked twice."""
    dtypes = old.data.dtype, new.data.dtype
    itemsize = max(_OBJECT_BYTES if each.hasobject else each.itemsize or 1 for each in dtypes)
    known = [each.chunks for each in (old, new) if each.chunks] or [(1,) * len(axes)]
    shape = [max(*sizes, 1) for sizes in zip(*known, strict=True)]
    if math.prod(shape) * itemsize > _LARGEST_TILE:
        shape = list(known[0])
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


def blocks(
    axes: Sequence[range], old: Field, new: Field
) -> Generator[tuple[Box, Any, Any], None, None]:
    """Each box, with what both sides hold there."""
    is_large = math.prod(map(len, axes)) * old.data.dtype.itemsize > BLOCK_BYTES
    if not (is_large and old.reads_ahead and new.reads_ahead):
        for box in boxes(axes, old, new):
            yield box, old.data[box], new.data[box]
        return
    pending: deque[tuple[Box, Future[Any], Future[Any]]] = deque()

    def first() -> tuple[Box, Any, Any]:
        box, left, right = pending.popleft()
        return box, left.result(), right.result()

    # One thread for each side, so that each is still read in order.
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        for box in boxes(axes, old, new):
            reads = one.submit(old.data.__getitem__, box), other.submit(new.data.__getitem__, box)
            pending.append((box, *reads))
            if len(pending) > _AHEAD:
                yield first()
        while pending:
            yield first()
