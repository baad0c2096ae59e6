"""Users' filters: a class `Filter` in `filters/NAME.py`, as bfan defined it.

A loader may set `filter_home` (their current folder), `filter_folders` and `filter_environment` in
a case's details. Otherwise they are sought beside the spec, then in the workspace.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from symtest import Context, Filter, PluginError, excerpt, hookimpl
from symtest_documents import display
from symtest_processes import Launch, run

from ._chain import UsersFilter

_SECONDS = 1200


def _folders(context: Context) -> list[Path]:
    usual = [Path(context.case.source).parent, context.session.workspace]
    return [Path(folder, "filters") for folder in context.case.details.get("filter_folders", usual)]


@hookimpl
def symtest_names(kind: str, context: Context | None) -> Iterable[str]:
    folders = _folders(context) if context and kind == "filter" else []
    return [path.stem for folder in folders for path in folder.glob("*.py")]


@hookimpl
def symtest_filter(name: str, context: Context | None) -> type[Filter] | None:
    paths = (folder / f"{name}.py" for folder in (_folders(context) if context else ()))
    if not (path := next(filter(Path.is_file, paths), None)):
        return None

    found = path.absolute()

    class Own(UsersFilter):
        def apply(self, lines: Iterable[str], context: Context) -> Iterator[str]:
            return _run_apart(found, lines, context)

    return Own


def _run_apart(path: Path, lines: Iterable[str], context: Context) -> Iterator[str]:
    """In a process of its own, since it may count on the current folder and on global state."""
    source, target = context.new_path(), context.new_path()
    with open(source, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.writelines(f"{line}\n" for line in lines)
    details = context.case.details
    launch = Launch(
        [
            sys.executable,
            "-BP",
            str(Path(__file__).with_name("_host.py")),
            str(path),
            str(source),
            str(target),
        ],
        Path(details.get("filter_home", context.folder)),
        {**context.session.environment, **details.get("filter_environment", {})},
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
