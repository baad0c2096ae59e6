"""Users' filters: a class `Filter` in `filters/NAME.py`, as bfan defined it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Context, Filter, PluginError, excerpt, hookimpl
from symtest_documents import display
from symtest_processes import Launch, run

if TYPE_CHECKING:
    from symtest_comparing import FilterSearch

_SECONDS = 1200


def _search(context: Context) -> FilterSearch:
    from symtest_comparing import FilterSearch

    usual = os.path.dirname(context.case.source), str(context.session.workspace)
    return context.case.trait(FilterSearch) or FilterSearch(usual)


def _folders(context: Context) -> list[Path]:
    return [Path(folder, "filters") for folder in _search(context).folders]


@hookimpl
def symtest_names(kind: str, context: Context | None) -> Iterable[str]:
    folders = _folders(context) if context and kind == "filter" else []
    return [path.stem for folder in folders for path in folder.glob("*.py")]


@hookimpl
def symtest_filter(name: str, context: Context | None) -> type[Filter] | None:
    paths = (folder / f"{name}.py" for folder in (_folders(context) if context else ()))
    if not (path := next(filter(Path.is_file, paths), None)):
        return None

    from symtest_comparing import UsersFilter

    found = path.absolute()

    class Own(UsersFilter):
        def apply(self, lines: Iterable[str], context: Context) -> Iterator[str]:
            return _run_apart(found, lines, context)

    return Own


def _run_apart(path: Path, lines: Iterable[str], context: Context) -> Iterator[str]:
    """In a process of its own, since it may count on the current folder and on global state."""
    source, target = context.new_path(), context.new_path()
    with open(source, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    search = _search(context)
    launch = Launch(
        [
            sys.executable,
            "-BP",
            str(Path(__file__).with_name("_host.py")),
            str(path),
            str(source),
            str(target),
        ],
        Path(search.home or context.folder),
        {**context.session.environment, **search.environment},
    )
    try:
        output = run(context, launch, _SECONDS)
    finally:
        context.outputs.pop()
    if output.exit_code or not target.exists():
        raise PluginError(
            f"the filter {display(path)} failed: {excerpt(output.stderr, 600).strip()}"
        )
    with open(target, encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        yield from (line.removesuffix("\n") for line in file)
