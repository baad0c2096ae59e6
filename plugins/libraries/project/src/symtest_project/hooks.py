from pathlib import Path

from symtest import Session, hookimpl

from ._project import find_project


@hookimpl
def symtest_search(session: Session, path: Path) -> None:
    # The project's own plugins may include a loader, so they come before the search.
    find_project(session, path if path.is_dir() else path.parent)
