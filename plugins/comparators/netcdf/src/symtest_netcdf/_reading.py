"""Variables, dimensions and attributes, in every group."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from symtest import SymtestError
from symtest_fields import Box, Field

from ._classic import refuse_truncated

LOCK = threading.RLock()
"""The NetCDF library is not for two threads at once."""
_MAX_DEPTH = 200
_ENCODING = ("scale_factor", "add_offset", "_FillValue", "missing_value", "_Unsigned")
"""These say how the values are stored. They count by what they make of the values."""
_VALID_RANGE = {"valid_min", "valid_max", "valid_range"}
_BOOKKEEPING = ("_NCProperties", "_Netcdf4", "_IsNetcdf4", "_SuperblockVersion", "_Quantize")


def fields(path: Path, resources: ExitStack) -> list[Field]:
    resources.enter_context(LOCK)
    with warnings.catch_warnings():
        # The library would skip a variable of a type that it lacks.
        warnings.filterwarnings("error", ".*unsupported")
        dataset = resources.enter_context(netCDF4.Dataset(path.absolute()))
    if dataset.data_model.startswith("NETCDF3"):
        refuse_truncated(path)
    dataset.set_auto_chartostring(False)
    dataset.set_always_mask(False)
    return list(_group(dataset, ""))


def _group(group: Any, prefix: str) -> Iterator[Field]:
    if prefix.count("/") > _MAX_DEPTH:
        raise SymtestError(f"its groups nest more than {_MAX_DEPTH} deep")
    # The length of a dimension in use is compared as the shape of its variables.
    used = {name for variable in variables(group) for name in variable.dimensions}
    for name, dimension in group.dimensions.items():
        if name not in used:
            yield _fact(f"{prefix}dimensions/{name}", len(dimension))
    yield from _attributes(group, prefix, ())
    for name, variable in group.variables.items():
        chunks = variable.chunking()
        yield Field(
            prefix + name,
            _Values(variable),
            chunks=tuple(chunks) if isinstance(chunks, list) else None,
            type=_user_type(variable),
            axes=variable.dimensions,
            is_exact=isinstance(variable.datatype, netCDF4.EnumType),
        )
        yield _fact(f"{prefix}{name}/dimensions", f"({', '.join(variable.dimensions)})")
        is_unpacked = isinstance(variable.datatype, np.dtype) and variable.dtype.kind in "fiu"
        yield from _attributes(variable, f"{prefix}{name}/", _ENCODING if is_unpacked else ())
    for name, inner in group.groups.items():
        yield _fact(f"{prefix}{name}", "a group")
        yield from _group(inner, f"{prefix}{name}/")


def variables(group: Any) -> Iterator[Any]:
    groups = [group]
    for each in groups:
        groups += each.groups.values()
        yield from each.variables.values()


def _attributes(holder: Any, prefix: str, free: tuple[str, ...]) -> Iterator[Field]:
    for name in holder.ncattrs():
        if name not in free and not name.startswith(_BOOKKEEPING):
            # Latin-1 keeps bytes that are no UTF-8 apart, which the library would all replace.
            yield _fact(f"{prefix}attrs/{name}", _decoded(holder.getncattr(name, "latin-1")))


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_decoded, value))
    if not isinstance(value, str):
        return value
    return value.encode("latin-1").decode(errors="backslashreplace")


def _fact(name: str, value: Any) -> Field:
    return Field(name, np.asarray(value), is_exact=True)


def _user_type(variable: Any) -> str:
    datatype = variable.datatype
    if isinstance(datatype, netCDF4.EnumType):
        return f"enum {sorted(datatype.enum_dict.items())}"
    if isinstance(datatype, netCDF4.VLType):
        return "string" if variable.dtype is str else f"list of {variable.dtype.name}"
    return ""


class _Values:
    """Unpacked, and masked where the file says that a value is missing."""

    def __init__(self, variable: Any) -> None:
        self._variable = variable
        self.shape = variable.shape
        self.dtype = np.dtype(object)
        if not isinstance(variable.datatype, netCDF4.VLType):
            self.dtype = _unpacked_type(variable)

    def __getitem__(self, box: Box) -> Any:
        values = self._with_invalid(self._variable[box], box)
        if self.shape:
            return values if self.dtype.names else values.astype(self.dtype, copy=False)
        # One missing value comes with no type, and one text or ragged row with no array around it.
        scalar = np.zeros((), self.dtype)
        if np.ma.is_masked(values):
            return np.ma.MaskedArray(scalar, True)
        scalar[()] = values
        return scalar

    def _with_invalid(self, values: Any, box: Box) -> Any:
        """The library also masks what is outside the valid range. Those numbers still count."""
        variable = self._variable
        if not np.ma.is_masked(values) or _VALID_RANGE.isdisjoint(variable.ncattrs()):
            return values
        variable.set_auto_mask(False)
        unmasked = variable[box]
        variable.set_auto_scale(False)
        stored = variable[box]
        variable.set_auto_maskandscale(True)
        fill = getattr(variable, "_FillValue", netCDF4.default_fillvals[variable.dtype.str[1:]])
        marks = np.append(getattr(variable, "missing_value", fill), fill).astype(stored.dtype)
        return np.ma.MaskedArray(
            unmasked, values.mask & (np.isin(stored, marks) | np.isnan(stored))
        )


def _unpacked_type(variable: Any) -> np.dtype[Any]:
    dtype: np.dtype[Any] = variable.dtype
    if dtype.kind not in "fiu":
        return dtype
    names = variable.ncattrs()
    if packing := [variable.getncattr(name) for name in _ENCODING[:2] if name in names]:
        return np.result_type(dtype, np.float32, *(np.asarray(each).dtype for each in packing))
    is_unsigned = dtype.kind == "i" and str(getattr(variable, "_Unsigned", "")) in ("true", "True")
    return np.dtype(f"u{dtype.itemsize}") if is_unsigned else dtype
