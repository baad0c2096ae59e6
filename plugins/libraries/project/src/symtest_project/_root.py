from pathlib import Path

from symtest import Session

FILE = "symtest.yaml"


def find_root(session: Session, folder: Path) -> Path | None:
    """The nearest folder, at or above this one, that holds a project file."""

    def search() -> Path | None:
        if (folder / FILE).is_file():
            return folder
        return None if folder.parent == folder else find_root(session, folder.parent)

    return session.shared((__name__, folder), search)
