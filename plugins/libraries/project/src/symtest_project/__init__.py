"""Reads symtest.yaml: fixtures, local plugins and required packages."""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

if TYPE_CHECKING:
    from ._project import BRACED, Project, find_project
    from ._root import FILE, LAZY_LOADER, find_root, lazy_names, may_have
    from ._schema import schema
    from ._settings import FixtureSettings
else:
    __getattr__ = on_first_use(
        __name__,
        BRACED="._project",
        FILE="._root",
        FixtureSettings="._settings",
        LAZY_LOADER="._root",
        Project="._project",
        find_project="._project",
        find_root="._root",
        lazy_names="._root",
        may_have="._root",
        schema="._schema",
    )

__all__ = [
    "BRACED",
    "FILE",
    "LAZY_LOADER",
    "FixtureSettings",
    "Project",
    "find_project",
    "find_root",
    "lazy_names",
    "may_have",
    "schema",
]
