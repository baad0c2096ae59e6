"""Single values and attributes, in a form that is equal exactly when they mean the same."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import h5py  # type: ignore[import-untyped]
import numpy as np
from h5py import h5o, h5r

from ._files import path_of, text
from ._selections import describe_region
from ._types import describe, element_type, retype_rows


class Attribute(NamedTuple):
    type: str
    value: Any


class Plain:
    def __init__(self) -> None:
        self.dangling: set[Path] = set()
        """The files in which a reference led to no object with a name."""
        self._names: dict[Path, dict[int, str]] = {}

    def value(self, value: Any, holder: Any) -> Any:
        """A reference becomes what it points to in the file of `holder`, and NaN equals NaN."""
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, list | tuple):
            return [self.value(item, holder) for item in value]
        if isinstance(value, bytes):
            return value.decode(errors="surrogateescape")
        if isinstance(value, h5py.Reference):
            return self._target(value, holder) if value else None
        if isinstance(value, complex | np.complexfloating):
            return self.value([value.real, value.imag], holder)
        return "NaN" if value != value else value

    def attribute(self, node: Any, name: str | bytes) -> Attribute | None:
        if name not in node.attrs:
            return None
        stored = node.attrs.get_id(name)
        (dtype, memory), shape = element_type(stored.get_type()), stored.shape
        kind = f"{describe(dtype, any_string=True)} {shape}"
        if shape is None:
            return Attribute(kind, None)
        values = np.zeros(shape, dtype)
        stored.read(values, mtype=memory)
        retype_rows(values, dtype)
        value = self.value(values, node)
        if name == "REFERENCE_LIST" and len(shape) == 1 and _is_scale(node):
            # HDF5's own list of who uses a dimension scale. Its order is that of attaching, and
            # its type depends on the library's version.
            return Attribute("uses of a scale", sorted(value, key=repr))
        return Attribute(kind, value)

    def _target(self, reference: Any, holder: Any) -> str:
        try:
            address = h5py.h5g.get_objinfo(h5r.dereference(reference, holder.id)).objno[0]
        except (KeyError, ValueError, OSError, RuntimeError):
            address = None
        if (name := self._names_in(holder).get(address)) is None:
            self.dangling.add(path_of(holder))
            return "dangling reference"
        if not isinstance(reference, h5py.RegionReference):
            return f"reference to {name}"
        return f"reference to {name}, {describe_region(h5r.get_region(reference, holder.id))}"

    def _names_in(self, holder: Any) -> dict[Any, str]:
        """The alphabetically first name of each address. HDF5 would search the file for each
        reference, and take whichever name it has stored first."""
        if (path := path_of(holder)) not in self._names:
            root = h5o.open(holder.id, b"/")
            names = {h5o.get_info(root).addr: "/"}

            def note(name: bytes, facts: Any) -> None:
                names[facts.addr] = f"/{text(name)}"

            h5o.visit(root, note, info=True)
            self._names[path] = names
        return self._names[path]


def _is_scale(node: Any) -> bool:
    return isinstance(node, h5py.Dataset) and bool(node.is_scale)
