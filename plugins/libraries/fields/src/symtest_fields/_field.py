from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

Box = tuple[slice, ...]
"""A slice for each axis, with a start and a stop."""


def _as_python(value: Any) -> Any:
    """Plain data, which any report can hold."""
    plain = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(plain, list | tuple):
        return [_as_python(item) for item in plain]
    if getattr(getattr(value, "dtype", None), "kind", "") in ("m", "M"):
        return str(value)
    if isinstance(plain, bytes):
        return repr(plain)[1:]
    return plain if isinstance(plain, str | int | float | None) else str(plain)


@dataclass(frozen=True)
class Field:
    """A named array."""

    name: str
    """A slash parts a group from what it holds."""
    data: Any
    """It has `shape` and `dtype`, and `data[box]` is a numpy array, which may be masked.

    So it is an array itself, or something that reads on demand, as an h5py dataset does.
    """
    _: KW_ONLY
    chunks: tuple[int, ...] | None = None
    """The shape of the pieces that it is stored in. Blocks are then made of whole pieces."""
    is_fortran: bool = False
    """Its first axis is the one that is stored in a run."""
    type: str = ""
    """What must be the same on both sides besides the shape. By default, that is the dtype."""
    axes: tuple[str, ...] = ()
    """Their names, which tell `interpolate` which one to follow."""
    is_exact: bool = False
    """No tolerance applies, as for an attribute."""
    rows: Sequence[int] | None = None
    """For a column of a table: the number of each row, from 1."""
    threads: Literal["none", "one", "many"] = "none"
    """How many other threads may read it. A single one reads it in order."""
    plain: Callable[[Any], Any] = _as_python
    """Turns an element that is no number into what is compared and reported."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape)

    def read_whole(self) -> Any:
        return self.data[tuple(slice(0, length) for length in self.shape)]

    def place(self, index: tuple[int, ...]) -> str:
        if self.rows is not None:
            return f"{self.name}, row {self.rows[index[0]]}"
        return self.name + subscript(index)

    def label(self, member: str) -> str:
        """The name of one member of its records."""
        return f"{self.name}:{member}" if member else self.name


def subscript(index: Sequence[Any]) -> str:
    return f"[{', '.join(map(str, index))}]" if len(index) else ""
