from pathlib import Path

from symtest import Location, Session
from symtest_documents import display, read_text

FILE = "symtest.yaml"
LAZY_LOADER = "lazy_loader"
"""The kind of plugin; see `symtest_project.lazy`."""


def find_root(session: Session, folder: Path) -> Path | None:
    """The nearest folder, at or above this one, that holds a project file."""

    def search() -> Path | None:
        if (folder / FILE).is_file():
            return folder
        if (other := folder / "symtest.yml").is_file():
            session.warn(f"this is not read; name it {FILE}", Location(display(other)))
        return None if folder.parent == folder else find_root(session, folder.parent)

    return session.shared((__name__, folder), search)


def lazy_names(session: Session) -> list[str]:
    """Of the lazy loaders, without importing one. Any other loader of the same name wins."""
    names, taken = map(session.plugins.names, (LAZY_LOADER, "loader"))
    return [name for name in names if not name.startswith(".") and name not in taken]


def may_have(root: Path, *keys: str) -> bool:
    """False if the project file surely has none of these keys.

    Opening a project activates its plugins, which a run that has no use for it must not cause.
    """
    text = read_text(root / FILE)
    return any(key in text for key in (*keys, "extends"))
