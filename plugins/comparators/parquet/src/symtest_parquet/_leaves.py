"""A column of any Arrow type as numpy arrays: one for each leaf of its type."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]


class Leaf(NamedTuple):
    suffix: str
    """What follows the column's name, such as `/x` for a member."""
    dtype: np.dtype[Any]
    type: str
    """Empty for a plain number."""
    convert: Callable[[Any], Any]
    """From an Arrow array of the column's type."""

    def after(self, step: Callable[[Any], Any], name: str = "") -> Leaf:
        return self._replace(
            suffix=name + self.suffix, convert=lambda array: self.convert(step(array))
        )


def leaves(kind: Any) -> Iterator[Leaf]:
    """A dictionary, and the width of offsets, are ways to store values, and so are free."""
    types = pa.types
    if isinstance(kind, pa.BaseExtensionType):
        yield from (leaf.after(lambda array: array.storage) for leaf in leaves(kind.storage_type))
    elif types.is_dictionary(kind):
        yield from (leaf.after(_decoded) for leaf in leaves(kind.value_type))
    elif types.is_map(kind):
        pairs = pa.list_(pa.struct([kind.key_field, kind.item_field]))
        yield from (leaf.after(lambda array: array.cast(pairs)) for leaf in leaves(pairs))
    elif types.is_struct(kind):
        yield Leaf(
            "", np.dtype(bool), "struct", lambda array: _masked(np.ones(len(array), bool), array)
        )
        for index, member in enumerate(kind):
            yield from (
                leaf.after(_member(index), f"/{member.name}") for leaf in leaves(member.type)
            )
    elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        yield from map(_in_lists, leaves(kind.value_type))
    elif types.is_floating(kind) or types.is_integer(kind):
        yield _fixed_width(np.dtype(kind.to_pandas_dtype()), "")
    elif types.is_timestamp(kind) or types.is_duration(kind):
        letter = "M" if types.is_timestamp(kind) else "m"
        yield _fixed_width(np.dtype(f"{letter}8[{kind.unit}]"), str(kind))
    else:
        name = str(kind).removeprefix("large_").removesuffix("_view")
        yield Leaf("", np.dtype(object), name, _objects)


def _decoded(array: Any) -> Any:
    values = array.dictionary
    if str(values.type).endswith("_view"):  # Arrow cannot take from these.
        values = values.cast(pa.type_for_alias(f"large_{str(values.type).removesuffix('_view')}"))
    return values.take(array.indices)


def _member(index: int) -> Callable[[Any], Any]:
    return lambda array: array.flatten()[index]


def _fixed_width(dtype: np.dtype[Any], name: str) -> Leaf:
    def convert(array: Any) -> Any:
        # `to_numpy` would turn integers with a null into floats, and import pandas.
        data = array.buffers()[1] or b""
        return _masked(np.frombuffer(data, dtype, len(array), array.offset * dtype.itemsize), array)

    return Leaf("", dtype, name, convert)


def _masked(values: Any, array: Any) -> Any:
    if not array.null_count:
        return values
    return np.ma.MaskedArray(values, array.is_null().to_numpy(zero_copy_only=False))


def _objects(array: Any) -> Any:
    if pa.types.is_time64(array.type):
        array = array.cast(pa.string())  # Python's time has no nanoseconds.
    return np.fromiter(array.to_pylist(), object, len(array))


def _in_lists(inner: Leaf) -> Leaf:
    def convert(array: Any) -> Any:
        values, lengths = inner.convert(array.flatten()), array.value_lengths().to_pylist()
        bounds = pairwise(np.cumsum([0, *(length or 0 for length in lengths)]).tolist())
        rows = (
            None if length is None else values[start:stop]
            for length, (start, stop) in zip(lengths, bounds, strict=True)
        )
        return np.fromiter(rows, object, len(array))

    return Leaf(inner.suffix, np.dtype(object), f"list of {inner.type or inner.dtype}", convert)
