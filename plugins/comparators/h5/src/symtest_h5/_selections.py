"""The parts of a dataspace that region references and virtual datasets select."""

from __future__ import annotations

import hashlib
import math
from typing import Any

import numpy as np
from h5py import h5s  # type: ignore[import-untyped]


def describe_region(space: Any) -> str:
    """Equal for the same elements in the same order, however they were selected and stored."""
    if not (count := space.get_select_npoints()):
        return "no element"
    if not space.shape:
        return "[]"
    first, last = space.get_select_bounds()
    box = [high - low + 1 for low, high in zip(first, last, strict=True)]
    bounds = f"[{', '.join(f'{low}:{high + 1}' for low, high in zip(first, last, strict=True))}]"
    if space.get_select_type() == h5s.SEL_POINTS:
        starts = np.ravel_multi_index(
            (space.get_select_elem_pointlist().astype(int) - first).T, box
        )
        stops = starts + 1
    elif count == math.prod(box):
        return bounds
    else:
        starts, stops = _rows(space.get_select_hyper_blocklist().astype(int) - first, box)
    gaps = starts[1:] != stops[:-1]
    if count == math.prod(box) and not gaps.any():
        return bounds
    runs = np.concatenate([starts[np.r_[True, gaps]], stops[np.r_[gaps, True]]])
    return f"{count:,} elements of {bounds} ({hashlib.sha256(runs.tobytes()).hexdigest()[:32]})"


def _rows(blocks: Any, box: list[int]) -> tuple[Any, Any]:
    """Where each row of each block starts and stops in the flattened box, in order."""
    corners, sizes = blocks[:, 0], blocks[:, 1] - blocks[:, 0] + 1
    for axis in range(len(box) - 1):
        counts = sizes[:, axis]
        corners, sizes = corners.repeat(counts, 0), sizes.repeat(counts, 0)
        corners[:, axis] += np.arange(len(corners)) - (counts.cumsum() - counts).repeat(counts)
    starts = np.ravel_multi_index(corners.T, box)
    return np.sort(starts), np.sort(starts + sizes[:, -1])


def unlimited_axis(space: Any) -> int | None:
    if space.get_select_type() != h5s.SEL_HYPERSLABS or not space.is_regular_hyperslab():
        return None
    _, _, count, block = space.get_regular_hyperslab()
    pairs = enumerate(zip(count, block, strict=True))
    return next((axis for axis, pair in pairs if h5s.UNLIMITED in pair), None)


def nth_block(space: Any, number: int) -> Any:
    """Of a selection that repeats without end."""
    axis = unlimited_axis(space)
    assert axis is not None
    start, stride, count, block = map(list, space.get_regular_hyperslab())
    start[axis] += number * stride[axis]
    count[axis] = 1
    part = space.copy()
    part.select_hyperslab(tuple(start), tuple(count), tuple(stride), tuple(block))
    return part


def placed(wanted: Any, source: Any, region: Any) -> Any:
    """A mapping's selection in the dataspace of its source; None if it cannot fill the region."""
    is_part = wanted.get_select_type() == h5s.SEL_HYPERSLABS
    if is_part and len(wanted.shape) != len(source.shape or ()):
        return None
    selection = wanted.copy()
    selection.extent_copy(source)
    if unlimited_axis(selection) is not None:
        return selection
    fills = selection.get_select_npoints() == region.get_select_npoints()
    return selection if fills and selection.select_valid() else None


def clipped(region: Any, selection: Any) -> tuple[Any, Any]:
    """Both sides of an unlimited mapping, cut to what the source holds."""
    axis = unlimited_axis(selection)
    start, stride, _, block = (each[axis] for each in selection.get_regular_hyperslab())
    length = max(selection.shape[axis] - start, 0)
    if block != h5s.UNLIMITED:
        length = length // stride * block + min(length % stride, block)
    return _first(region, length), _first(selection, length)


def _first(space: Any, length: int) -> Any:
    """So many selected positions along the unlimited axis."""
    axis = unlimited_axis(space)
    assert axis is not None
    start, stride, count, block = map(list, space.get_regular_hyperslab())
    whole, rest = divmod(length, block[axis])
    part = space.copy()
    part.select_none()
    pieces = (whole, block[axis]), (1, rest)
    for times, size in pieces:
        if times and size:
            count[axis], block[axis] = times, size
            part.select_hyperslab(*map(tuple, (start, count, stride, block)), op=h5s.SELECT_OR)
        start[axis] += whole * stride[axis]
    return part
