"""Datasets whose elements are in other files: virtual ones, and those with external storage.

HDF5 reads a source that it cannot find as fill values, and looks for it in the wrong places. So
each source is found and checked here, and the elements are read through a stand-in: a dataset of a
scratch file that has the same mappings, with absolute names.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import gc
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
from h5py import h5d, h5f, h5i, h5o, h5p, h5s

from symtest_documents import display

from ._files import LOCKING, CannotJudge, FileId, Finder, file_id, open_file, path_of
from ._filters import require_filters
from ._selections import clipped, nth_block, placed, unlimited_axis

MAX_NESTING = 32
Source = tuple[FileId, int]
"""A file, and the address of the data in it."""


def is_virtual(dataset: Any) -> bool:
    if dataset.is_virtual:
        _collect_garbage_at_exit()
    return bool(dataset.is_virtual)


@functools.cache
def _collect_garbage_at_exit() -> None:
    """HDF5 crashes at exit if a virtual dataset's property list is still open. A traceback may hold
    one, and the command line freezes its garbage."""
    atexit.register(gc.unfreeze)


def has_sources(dataset: Any) -> bool:
    return is_virtual(dataset) or bool(dataset.external)


class StandIn:
    def __init__(self, dataset: Any, finder: Finder, scratch: Path) -> None:
        """It can be read until `finder` is closed."""
        self.sources: dict[Source, Path] = {}
        self._finder = finder
        self._made: dict[Source, Any] = {}
        self._hdf5_files: set[Path] = set()
        finder.callback(scratch.unlink, missing_ok=True)
        with h5py.File(scratch, "w", locking=False) as self._file:
            name = self._copy(dataset, 0)[0]
            for number, path in enumerate(self._hdf5_files):
                self._file[f"file{number}"] = h5py.ExternalLink(path, "/")
        self.dataset = self._open(scratch)[name]

    def _open(self, scratch: Path) -> Any:
        """HDF5 opens a source in the way that the scratch file was opened, and says nothing if it
        cannot. It does say so for a link, so each source is first opened through one."""
        causes = []
        for locking in LOCKING:
            with contextlib.ExitStack() as opened:
                file = opened.enter_context(h5py.File(scratch, locking=locking))
                try:
                    for number, path in enumerate(self._hdf5_files):
                        root = h5o.open(file.id, b"file%d" % number)
                        opened.callback(root.close)
                        if h5f.get_name(root) != os.fsencode(path):
                            raise OSError("HDF5 took a file of that name from another folder")
                except (KeyError, OSError) as error:
                    causes.append(
                        f"its source {display(path)} cannot be opened: {error}; is it in use, or"
                        " are there more sources than `ulimit -n` allows?"
                    )
                else:
                    self._finder.enter_context(opened.pop_all())
                    return file
        raise CannotJudge(causes[0])

    def _copy(self, dataset: Any, depth: int) -> tuple[bytes, Any]:
        """The name and the dataspace of its stand-in."""
        if depth > MAX_NESTING:
            raise CannotJudge(f"its sources loop or have over {MAX_NESTING} levels; flatten it")
        if (key := source_of(dataset)) not in self._made:
            settings, space = (
                self._virtual(dataset, depth) if dataset.is_virtual else self._external(dataset)
            )
            name = b"%d" % len(self._made)
            h5d.create(self._file.id, name, dataset.id.get_type().copy(), space, settings)
            self._made[key] = name, space
        return self._made[key]  # type: ignore[no-any-return]

    def _external(self, dataset: Any) -> tuple[Any, Any]:
        if dataset.dtype.hasobject:
            raise CannotJudge("values of variable length cannot be read from external storage")
        settings = h5p.create(h5p.DATASET_CREATE)
        left = dataset.id.get_type().get_size() * (dataset.size or 0)
        for name, offset, room in dataset.external:
            if size := min(room, left):
                path = self._finder.require(name, path_of(dataset))
                if path.stat().st_size < offset + size:
                    raise CannotJudge(f"{display(path)} ends before byte {offset + size:,}")
                self.sources[file_id(path), offset] = path
                settings.set_external(os.fsencode(path), offset, size)
                left -= size
        return settings, h5s.create_simple(dataset.shape or ())

    def _virtual(self, dataset: Any, depth: int) -> tuple[Any, Any]:
        mappings: list[tuple[Any, ...]] = []
        ends: dict[int, int] = {}
        for mapping in dataset.virtual_sources():
            if (axis := unlimited_axis(mapping.vspace)) is not None:
                ends[axis] = 0
            for region, source in self._sources_of(dataset, mapping):
                *names, selection = self._map(source, mapping, region, depth)
                if unlimited_axis(selection) is not None:
                    region, selection = clipped(region, selection)
                if region.get_select_npoints():
                    mappings.append((region, *names, selection))
        # An unlimited axis is as long as the sources make it.
        for axis, (region, *_) in itertools.product(ends, mappings):
            ends[axis] = max(ends[axis], region.get_select_bounds()[1][axis] + 1)
        shape = tuple(ends.get(axis, length) for axis, length in enumerate(dataset.shape))
        space = h5s.create_simple(shape)
        settings = dataset.id.get_create_plist()
        settings.set_layout(h5d.VIRTUAL)  # Drops the mappings, and keeps the fill value.
        for region, *rest in mappings:
            region.extent_copy(space)
            settings.set_virtual(region, *rest)
        return settings, space

    def _sources_of(self, dataset: Any, mapping: Any) -> Iterator[tuple[Any, Any]]:
        """Each region and its source. With %b in a name they are a series, up to the first gap."""
        names, holder = (mapping.file_name, mapping.dset_name), path_of(dataset)
        files_vary, datasets_vary = (_numbered(name, 0) != _numbered(name, 1) for name in names)
        is_series = files_vary or datasets_vary
        for number in itertools.count() if is_series else [0]:
            file_name, dataset_name = (_numbered(name, number) for name in names)
            if file_name == ".":
                path = holder
            elif number and not self._finder.find(file_name, holder):
                return
            else:
                path = self._finder.require(file_name, holder)
            # The file closes with its last object. `File.close` would scan all of h5py's objects.
            source = self._finder.get(open_file(path), dataset_name)
            if source is None and number and not files_vary:
                return
            if not isinstance(source, h5py.Dataset):
                raise CannotJudge(f"its source {display(path)} has no dataset {dataset_name!r}")
            yield nth_block(mapping.vspace, number) if is_series else mapping.vspace, source

    def _map(self, source: Any, mapping: Any, region: Any, depth: int) -> tuple[bytes, bytes, Any]:
        """What a mapping needs to reach a source: a file's name, a dataset's, and a selection."""
        path = path_of(source)
        if has_sources(source):
            file_name, (name, space) = b".", self._copy(source, depth + 1)
        else:
            require_filters(source)
            self.sources[source_of(source)] = path
            self._hdf5_files.add(path)
            file_name, name, space = (
                os.fsencode(path),
                h5i.get_name(source.id),
                source.id.get_space(),
            )
        if (selection := placed(mapping.src_space, space, region)) is None:
            raise CannotJudge(f"its source in {display(path)} does not fit the part that it maps")
        return file_name.replace(b"%", b"%%"), name.replace(b"%", b"%%"), selection


def source_of(dataset: Any) -> Source:
    return file_id(path_of(dataset)), h5py.h5g.get_objinfo(dataset.id).objno[0]


def _numbered(name: str, number: int) -> str:
    return re.sub("%[%b]", lambda mark: "%" if mark[0] == "%%" else str(number), name)
