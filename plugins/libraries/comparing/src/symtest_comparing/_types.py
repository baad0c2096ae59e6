"""Maps from extension to type, such as `types: {.dat: text}` under `compare` in symtest.yaml."""

from collections.abc import Mapping
from pathlib import Path

from symtest import Comparator, Context, SymtestError
from symtest_project import find_root, may_have

from ._packing import is_packed

SETTINGS = {
    "type": "object",
    "properties": {
        "types": {
            "description": "The comparator for each extension, such as .dat: text.",
            "type": "object",
            "additionalProperties": {"type": "string", "minLength": 1},
        }
    },
    "additionalProperties": False,
}


def mapped_type(path: Path, types: Mapping[str, str]) -> str | None:
    """That of the longest extension that the name ends in, with or without its compression."""
    if not types:
        return None
    known = {f".{key.strip().lstrip('*.').lower()}": kind for key, kind in types.items()}
    for name in (path.name, path.stem) if is_packed(path) else (path.name,):
        if endings := [ending for ending in known if name.lower().endswith(ending)]:
            return known[max(endings, key=len)].strip().lower()
    return None


def project_types(context: Context) -> Mapping[str, str]:
    """Of the project that the test belongs to."""
    session, source = context.session, Path(context.case.source)
    folder = session.workspace
    if context.case.source:
        folder = source if source.is_dir() else source.parent
    if not (root := find_root(session, folder)):
        return {}
    return session.shared((__name__, root), lambda: _read(root, context))


def _read(root: Path, context: Context) -> Mapping[str, str]:
    if not may_have(root, "compare"):
        return {}
    from symtest_project import find_project

    plugins = context.session.plugins
    if plugins.load("setting", "compare") is not SETTINGS:
        return {}
    types = find_project(context.session, root).document.table("compare").table("types")
    for extension, kind in types.items():
        try:
            plugins.find(Comparator, kind.strip().lower(), context)
        except SymtestError as error:
            raise SymtestError(f"compare.types: {error}", types.at(extension)) from None
    return types
