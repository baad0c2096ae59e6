"""Compression filters that are not part of HDF5 itself."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any

from h5py import h5z  # type: ignore[import-untyped]

from symtest_documents import display

from ._files import CannotJudge, path_of, text

# The numbers are The HDF Group's. A file holds a name only if its writer had the filter.
_NAMES = {
    307: "bzip2",
    32001: "Blosc",
    32004: "LZ4",
    32008: "bitshuffle",
    32013: "ZFP",
    32015: "Zstandard",
    32026: "Blosc2",
}


def filters_of(dataset: Any) -> dict[int, str]:
    """The number of each, and what to call it."""
    settings = dataset.id.get_create_plist()
    stored = map(settings.get_filter, range(settings.get_nfilters()))
    return {
        number: f"filter {number} ({_NAMES.get(number) or text(name) or 'unnamed'})"
        for number, _, _, name in stored
    }


def require_filters(dataset: Any) -> None:
    filters = filters_of(dataset)
    if not all(map(h5z.filter_avail, filters)):
        with contextlib.suppress(ImportError):
            importlib.import_module("hdf5plugin")  # Importing it registers its filters.
    if missing := [name for number, name in filters.items() if not h5z.filter_avail(number)]:
        raise CannotJudge(
            f"{display(path_of(dataset))} needs HDF5 {' and '.join(missing)};"
            " `pip install hdf5plugin`, or set HDF5_PLUGIN_PATH to the plugin's folder"
        )
