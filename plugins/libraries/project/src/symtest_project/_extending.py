"""The `extends` key: a project file with all that it starts from, as one document."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from symtest import Location, SymtestError
from symtest_documents import Table, as_list, display, merged, read_document, with_texts

from ._root import FILE

MAX_DEPTH = 100
_WORDS_UNDER = ("defaults.env", "defaults.matrix")


def read_project(path: Path, sections: Collection[str]) -> Any:
    """`sections` are those whose `env` holds text, where `off` is no boolean."""
    words_under = (*_WORDS_UNDER, *(f"{name}.env" for name in sections))
    document = read_document(path, words_under=words_under)
    return document or Table(Location(display(path), 1))


def extended(
    document: Table, path: Path, sections: Collection[str], above: tuple[str, ...] = ()
) -> Table:
    """`document` is that of `path`, which the files `above` extend."""
    if not isinstance(written := document.get("extends"), str):
        return document  # The schema speaks for any other value.
    place, chain = document.at("extends"), (*above, os.path.realpath(path))
    target = Path(os.path.normpath(path.parent / written.replace("${root}", str(path.parent))))
    target = target / FILE if target.is_dir() else target
    if os.path.realpath(target) in chain:
        raise SymtestError(
            f"extends cycle: {' -> '.join(map(display, [*chain, str(target)]))}", place
        )
    if len(chain) > MAX_DEPTH:
        raise SymtestError(f"'extends' is nested more than {MAX_DEPTH} deep", place)
    if not target.is_file():
        raise SymtestError(f"cannot extend {written}: no such file", place)
    if not isinstance(base := read_project(target, sections), Table):
        raise SymtestError("the file must be a mapping", Location(display(target), 1))
    if not isinstance(base.get("extends", ""), str):
        raise SymtestError("'extends' must be text", base.at("extends"))
    return _over(extended(_anchored(base, target.parent), target, sections, chain), document)


def _anchored(document: Table, root: Path) -> Table:
    """With the paths that start from its own folder made absolute."""
    anchored: Table = with_texts(document, lambda text: text.replace("${root}", str(root)))
    if isinstance(files := anchored.table("plugins").get("load"), list):
        files[:] = (str(root / name) if isinstance(name, str) else name for name in files)
    return anchored


def _over(base: Table, child: Table) -> Table:
    both = merged(base, child)
    for name, own in child.table("fixtures").items():
        old = base.table("fixtures").table(name).get("type")
        if isinstance(own, Table) and own.get("type", old) != old:
            both["fixtures"][name] = own  # The options of another type do not carry over.
    # What the base needs, loads or hides is still needed, so these lists add up.
    _join("requires", base, child, both)
    for key in ("load", "disable", "prefer"):
        _join(key, base.table("plugins"), child.table("plugins"), both.table("plugins"))
    _join("secrets", base.table("defaults"), child.table("defaults"), both.table("defaults"))
    return both


def _join(key: str, base: Table, child: Table, both: Table) -> None:
    if key in base and key in child:
        both[key] = [*as_list(base[key]), *as_list(child[key])]
