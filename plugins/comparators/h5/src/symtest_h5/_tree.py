"""Walking two files side by side: names, links, shapes, types and attributes."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]

from symtest import SymtestError, unknown
from symtest_documents import display
from symtest_numbers.tally import Tally

from ._paths import Policy
from ._types import canonical, describe
from ._values import UNREADABLE, Values

MAX_DEPTH = 200
MAX_NAMES = 5_000_000


@contextlib.contextmanager
def open_file(path: Path) -> Iterator[Any]:
    try:
        file = h5py.File(path, "r", locking=False)
    except OSError as error:
        raise SymtestError(f"{display(path)} cannot be read as HDF5: {error}") from None
    with file:
        yield file


def _join(group: str, name: str | bytes) -> str:
    text = name.decode(errors="backslashreplace") if isinstance(name, bytes) else name
    return f"{group}/{text}" if group else text


def _member(group: Any, name: str | bytes) -> Any:
    """A link is not followed: it comes as text."""
    raw = name.encode() if isinstance(name, str) else name
    if not group.id.links.exists(raw):
        return None
    if group.id.links.get_info(raw).type == h5py.h5l.TYPE_HARD:
        return group[name]
    target = group.id.links.get_val(raw)
    parts = target if isinstance(target, tuple) else [target]
    return f"link to {b':'.join(parts).decode(errors='backslashreplace')}"


def _kind(node: Any) -> str | None:
    return (
        node
        if node is None or isinstance(node, str)
        else type(node).__name__.lower().replace("file", "group")
    )


def _names(file: Any) -> Iterator[str]:
    pending = [("", file, frozenset([file["/"].id]))]
    count = 0
    while pending:
        path, group, above = pending.pop()
        for name in group:
            _check_size(path, len(above), count := count + 1)
            yield _join(path, name)
            if isinstance(node := _member(group, name), h5py.Group) and node.id not in above:
                pending.append((_join(path, name), node, above | {node.id}))


def _check_size(path: str, depth: int, names: int) -> None:
    if depth > MAX_DEPTH or names > MAX_NAMES:
        raise SymtestError(f"over {MAX_DEPTH} levels or {MAX_NAMES:,} names, at {path[:80]}")


def selected(
    old: Any,
    new: Any,
    tables: Sequence[str],
    regexes: Mapping[str, re.Pattern[str]],
    *,
    expand: bool,
) -> dict[str, bool]:
    """The paths to start from, and whether each is followed if it is a link."""
    if not tables and not regexes:
        return {"": True}
    chosen = {}
    for table in tables:
        for name in [table] if table in old or table in new else table.split(","):
            path = name.strip().strip("/")
            if not name.strip() or all(file.get(path or "/") is None for file in (old, new)):
                raise SymtestError(f"in neither file: {unknown('table', name, _names(old))}")
            chosen[path] = True
    names = sorted({*_names(old), *_names(new)}) if regexes else []
    for text, regex in regexes.items():
        found = [name for name in names if regex.fullmatch(name) or regex.fullmatch(f"/{name}")]
        if not found:
            raise SymtestError(f"table_regex {text!r} matches no whole path in either file")
        for path in found:
            parents = (path[: slash.start()] for slash in re.finditer("/", path))
            if not (expand and any(chosen.get(parent) is False for parent in parents)):
                chosen.setdefault(path, False)
    return chosen


class Walk:
    def __init__(
        self, policy: Policy, values: Values | None, tally: Tally, *, expand: bool
    ) -> None:
        self._policy = policy
        self._values = values
        self._tally = tally
        self._expand = expand
        self._names = self._ignored = self._compared = 0

    def start(self, path: str, old: Any, new: Any, *, follow: bool) -> None:
        def find(file: Any) -> Any:
            parent, _, name = path.rpartition("/")
            if follow or not isinstance(group := file.get(parent or "/"), h5py.Group):
                return file.get(path or "/")
            return _member(group, name)

        self._visit(path, find(old), find(new), ())

    def require_some(self) -> None:
        if self._ignored and not self._compared:
            raise SymtestError("'ignore' leaves nothing to compare")

    def _visit(self, path: str, old: Any, new: Any, above: tuple[Any, ...]) -> None:
        self._names += 1
        _check_size(path, len(above), self._names)
        if path and self._policy.ignores(path):
            self._ignored += 1
            return
        if _kind(old) != _kind(new):
            self._tally.differ(path, _kind(old), _kind(new), "structure")
            return
        self._compared += not isinstance(old, h5py.Group)
        if isinstance(old, str):
            return
        if self._values:
            self._attributes(path, old, new)
        if not isinstance(old, h5py.Group):
            self._leaf(path, old, new)
        elif (old.id, new.id) not in above:
            self._group(path, old, new, (*above, (old.id, new.id)))

    def _group(self, path: str, old: Any, new: Any, above: tuple[Any, ...]) -> None:
        with self._reading(path):
            for name in dict.fromkeys([*old, *new]):
                with self._reading(inner := _join(path, name)):
                    members = _member(old, name), _member(new, name)
                    if self._expand or not path or None in map(_kind, members):
                        self._visit(inner, *members, above)

    def _leaf(self, path: str, old: Any, new: Any) -> None:
        with self._reading(path):
            types = describe(old.dtype), describe(new.dtype)
            shapes = [getattr(node, "shape", None) for node in (old, new)]
            if shapes[0] != shapes[1]:
                self._tally.differ(f"{path}/shape", shapes[0], shapes[1], "structure")
            elif types[0] != types[1]:
                self._tally.differ(f"{path}/dtype", *types, "structure")
            elif self._values and shapes[0] is not None:
                self._values.compare(path, old, new)

    def _attributes(self, path: str, old: Any, new: Any) -> None:
        for name in dict.fromkeys([*old.attrs, *new.attrs]):
            if self._policy.ignores(place := _join(_join(path, "attrs"), name)):
                continue
            self._compared += 1
            with self._reading(place):
                left, right = (_attribute(node, name) for node in (old, new))
                if left != right:
                    kind = (
                        "attribute"
                        if left and right
                        else "missing_attribute"
                        if left
                        else "extra_attribute"
                    )
                    typed = left and right and left[1] == right[1]
                    shown = (side and (side if typed else side[1]) for side in (left, right))
                    self._tally.differ(place, next(shown), next(shown), kind)

    @contextlib.contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        try:
            yield
        except UNREADABLE as error:
            self._tally.differ(path or "/", "readable data", str(error), "error")


def _attribute(node: Any, name: str) -> tuple[str, Any] | None:
    if name not in node.attrs:
        return None
    stored = node.attrs.get_id(name)
    kind = f"{describe(stored.dtype, any_string=True)} {stored.shape}"
    return kind, canonical(node.attrs[name], node.file)
