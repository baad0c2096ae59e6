"""Walking two files side by side: names, links, shapes, types and attributes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]

from symtest import Context, SymtestError
from symtest_documents import display
from symtest_numbers.tally import Tally

from ._choosing import check_size, has, join
from ._files import CannotJudge, Finder, Link, file_id, member, path_of
from ._paths import H5Policy
from ._reading import UNREADABLE, Dataset
from ._sources import Source, StandIn, has_sources, is_virtual, source_of
from ._types import describe, element_type
from ._values import Values

Pair = tuple[Any, Any]
"""Of the baseline and of the result."""


def _kind(node: Any) -> str | None:
    if node is None:
        return None
    return str(node) if isinstance(node, Link) else type(node).__name__.lower()


def _both_read(path: Path) -> str:
    return (
        f"both sides read it from {display(path)}, so it is not compared; a baseline is only the"
        " one file, so keep it in a folder of its own and copy its sources too"
    )


class Walk:
    def __init__(
        self,
        files: Pair,
        policy: H5Policy,
        values: Values | None,
        tally: Tally,
        context: Context,
        *,
        expand: bool,
    ) -> None:
        self._files = files
        self._policy = policy
        self._values = values
        self._tally = tally
        self._context = context
        self._expand = expand
        self._names = self._ignored = self._compared = 0
        self._shared_link = ""
        self._is_one_file = file_id(path_of(files[0])) == file_id(path_of(files[1]))

    def start(self, path: str, *, follow: bool) -> None:
        parent, _, name = path.rpartition("/")
        if self._ignores(path):
            return
        with self._reading(path), self._finders() as (old_finder, new_finder):
            new = new_finder.get(self._files[1], path if follow else parent)
            old = old_finder.get(self._files[0], path if follow else parent)
            if follow:
                if self._values and self._are_one(old, new):
                    raise CannotJudge(_both_read(path_of(old)))
                self._visit(path, old, new, ())
            else:
                groups = old, new
                old, new = (member(g, name) if isinstance(g, h5py.Group) else None for g in groups)
                self._visit(path, old, new, (), groups)

    def require_some(self) -> None:
        if self._compared:
            return
        if self._shared_link:
            raise SymtestError(self._shared_link)
        if self._ignored:
            raise SymtestError("'ignore' leaves nothing to compare")
        self._context.warn(
            "there is no dataset or attribute to compare, on either side;"
            " check what the program writes, and any `tables` or `table_regex`"
        )

    def interpolate(self, name: str) -> None:
        """Call it before `start`, with the path of a dataset or `PATH:FIELD`."""
        name = name.strip().strip("/")
        path, member = name, ""
        if ":" in name and not has(self._files[0], name):
            path, _, member = name.rpartition(":")
        with self._reading(path), self._finders() as (old_finder, new_finder):
            new, old = new_finder.get(self._files[1], path), old_finder.get(self._files[0], path)
            if not isinstance(old, h5py.Dataset) or old.shape is None:
                raise SymtestError(f"interpolate: the baseline has no dataset {path!r}")
            if not isinstance(new, h5py.Dataset) or new.shape is None:
                self._tally.differ(path, "the points to interpolate between", None, "structure")
            elif self._values:
                right = self._with_sources(new, new_finder)[0]
                self._values.interpolate(
                    path, member, self._with_sources(old, old_finder)[0], right
                )

    def _ignores(self, path: str, member: str = "") -> bool:
        ignored = bool(path) and self._policy.leaves_out(path, member)
        self._ignored += ignored
        return ignored

    def _visit(
        self, path: str, old: Any, new: Any, above: tuple[Pair, ...], groups: Pair = (None, None)
    ) -> None:
        """`groups` hold `old` and `new`, which matters if those are links."""
        self._names += 1
        check_size(path, len(above), self._names)
        if _kind(old) != _kind(new):
            self._tally.differ(path, _kind(old), _kind(new), "structure", path)
        elif isinstance(old, Link):
            if old.file and self._values:
                self._external_link(path, old, groups, above)
            else:
                self._compared += 1
        elif old is not None:
            if self._values:
                self._attributes(path, old, new, self._values)
            if isinstance(old, h5py.Dataset):
                self._dataset(path, old, new)
            elif isinstance(old, h5py.Datatype):
                self._compared += 1
                self._same_type(path, *(element_type(node.id).dtype for node in (old, new)))
            elif (old.id, new.id) not in above:
                self._group(path, old, new, (*above, (old.id, new.id)))

    def _group(self, path: str, old: Any, new: Any, above: tuple[Pair, ...]) -> None:
        for name in dict.fromkeys([*old, *new]):
            if self._ignores(inner := join(path, name)):
                continue
            with self._reading(inner):
                left, right = member(old, name), member(new, name)
                if self._expand or not path or left is None or right is None:
                    self._visit(inner, left, right, above, (old, new))
                else:
                    self._compared += 1

    def _external_link(self, path: str, link: Link, groups: Pair, above: tuple[Pair, ...]) -> None:
        with self._finders() as (old_finder, new_finder):
            new, old = new_finder.follow(groups[1], link), old_finder.follow(groups[0], link)
            if self._are_one(old, new):
                # Both may well point to one input, such as a mesh.
                self._shared_link = f"{path}: {_both_read(path_of(old))} (`ignore` leaves it out)"
                self._context.warn(self._shared_link)
                return
            before = self._tally.total
            self._visit(path, old, new, above)
            if self._tally.total > before:
                self._note_source(path, path_of(old))

    def _are_one(self, old: Any, new: Any) -> bool:
        return not self._is_one_file and old is not None and new is not None and old.id == new.id

    def _dataset(self, path: str, old: Any, new: Any) -> None:
        if not (self._needs_sources(old) or self._needs_sources(new)):
            self._elements(path, Dataset(old), Dataset(new))
            return
        with self._finders() as (old_finder, new_finder):
            right, new_sources = self._with_sources(new, new_finder)
            left, old_sources = self._with_sources(old, old_finder)
            before = self._tally.total
            self._elements(path, left, right)
        for source, file in old_sources.items():
            if self._tally.total > before:
                self._note_source(path, file)
                return
            if source in new_sources and self._values and not self._is_one_file:
                raise CannotJudge(_both_read(file))

    def _needs_sources(self, dataset: Any) -> bool:
        """Even the shape of an unlimited virtual dataset comes from its sources."""
        if self._values:
            return has_sources(dataset)
        return is_virtual(dataset) and None in dataset.maxshape

    def _with_sources(self, dataset: Any, finder: Finder) -> tuple[Dataset, dict[Source, Path]]:
        if not self._needs_sources(dataset):
            return Dataset(dataset), {source_of(dataset): path_of(dataset)}
        stand_in = StandIn(dataset, finder, self._context.session.new_path(".h5"))
        return Dataset(dataset, stand_in.dataset), stand_in.sources

    def _note_source(self, path: str, source: Path) -> None:
        if self._tally.room and source != path_of(self._files[0]):
            self._tally.notes.append(
                f"{path} has sources, such as {display(source)}; an update of the baseline does"
                " not replace them, so copy them too"
            )

    def _elements(self, path: str, old: Dataset, new: Dataset) -> None:
        shapes = old.shape, self._values.shape_of(path, old, new) if self._values else new.shape
        if shapes[0] != shapes[1]:
            self._tally.differ(f"{path}/shape", *shapes, "structure", path)
        elif self._are_comparable(path, old.dtype, new.dtype) and self._values:
            if not self._keeps_a_member(path, "", old.dtype):
                return
            if shapes[0] is not None:
                self._values.compare(path, old, new)
        self._compared += 1

    def _keeps_a_member(self, path: str, prefix: str, dtype: Any) -> bool:
        """False for a table whose fields are all ignored."""
        names = dtype.base.names
        return not names or any(
            not self._ignores(path, prefix + name)
            and self._keeps_a_member(path, f"{prefix}{name}.", dtype.base[name])
            for name in names
        )

    def _are_comparable(self, path: str, old: Any, new: Any) -> bool:
        """`ulps` counts in the narrower type, so with it floats may differ in width."""
        differ_in_width = old.kind == new.kind == "f" and old.itemsize != new.itemsize
        if differ_in_width and self._values and self._policy.rule(path, "", is_whole=False).ulps:
            return True
        return self._same_type(path, old, new)

    def _same_type(self, path: str, old: Any, new: Any) -> bool:
        types = describe(old), describe(new)
        if types[0] != types[1]:
            self._tally.differ(f"{path}/dtype", *types, "structure", path)
        return types[0] == types[1]

    def _attributes(self, path: str, old: Any, new: Any, values: Values) -> None:
        for name in dict.fromkeys([*old.attrs, *new.attrs]):
            if self._ignores(place := join(join(path, "attrs"), name)):
                continue
            self._compared += 1
            with self._reading(place):
                left, right = (values.plain.attribute(node, name) for node in (old, new))
                if left is None or right is None:
                    kind = "missing_attribute" if left else "extra_attribute"
                    self._tally.differ(place, left and left.value, right and right.value, kind)
                elif left.value != right.value:
                    self._tally.differ(place, left.value, right.value, "attribute")
                elif left.type != right.type:
                    self._tally.differ(place, tuple(left), tuple(right), "attribute")

    @contextlib.contextmanager
    def _finders(self) -> Iterator[tuple[Finder, Finder]]:
        """Use the result's first, so that the baseline's can keep off its files."""
        with Finder() as new, Finder(avoid=new.found) as old:
            yield old, new

    @contextlib.contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        try:
            yield
        except CannotJudge as error:
            raise SymtestError(f"{path or '/'}: {error} (`ignore` leaves it out)") from None
        except UNREADABLE as error:
            self._tally.differ(path or "/", "readable data", str(error), "error")
