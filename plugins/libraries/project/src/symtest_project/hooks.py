from pathlib import Path

from symtest import Session, hookimpl

from ._root import find_root


@hookimpl
def symtest_search(session: Session, path: Path) -> None:
    # The project's own plugins may include a loader, so they come before the search.
    if find_root(session, folder := path if path.is_dir() else path.parent):
        from ._project import find_project

        find_project(session, folder)
