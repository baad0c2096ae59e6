"""From paths to cases."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Loader, Location, Session, Suite, SymtestError
from symtest_documents import display
from symtest_flags import Flags, Overrides

from ._dependencies import check_dependencies
from ._identity import told_apart

_DEFAULT_FILE = "test_cases.json"
_NEVER_TESTS = ("node_modules", "__pycache__")


class _Spec(NamedTuple):
    loader: str
    path: Path
    name: str


def discover(session: Session, paths: Sequence[str] | None, *, thorough: bool) -> Suite:
    """The tests under these paths, with what is wrong with them."""
    suite = Suite(session, thorough=thorough)
    if not session.workspace.is_dir():
        raise SymtestError(f"the workspace {display(session.workspace)} is not a folder")
    default = _DEFAULT_FILE if (session.workspace / _DEFAULT_FILE).is_file() else "."
    given = paths or Flags.of(session).paths or [default]
    roots = [Path(os.path.abspath(session.workspace / path)) for path in given]
    for root in roots:
        try:
            session.plugins.hook.symtest_search(session=session, path=root)
        except SymtestError as error:
            suite.errors += error.problems
    loaders = session.plugins.all(Loader)
    if not loaders:
        raise SymtestError("no loader is installed, so no spec can be read")
    overrides = Overrides.of(session)
    specs: dict[str, _Spec] = {}
    for root in roots:
        for spec in _specs(root, loaders, suite):
            specs.setdefault(os.path.realpath(spec.path), spec)
    parts = {key: _load(spec, loaders[spec.loader], suite) for key, spec in specs.items()}
    # A file that another one imports is not also a suite of its own.
    imported = {os.path.realpath(file) for part in parts.values() for file in part.files[1:]}
    for key, part in parts.items():
        if key not in imported or imported.issuperset(parts):
            suite.cases += map(overrides.apply, part.cases)
            suite.files += part.files
            suite.errors += part.errors
            suite.warnings += part.warnings
    suite.cases = told_apart(suite.cases)
    check_dependencies(suite)
    if any(case.fixtures for case in suite.cases):
        from ._references import check_references

        check_references(suite)
    suite.errors = list(dict.fromkeys(suite.errors))
    suite.warnings = list(dict.fromkeys(suite.warnings))
    return suite


def is_suite(session: Session, path: Path, root: Path) -> bool:
    # The project's own plugins may include a loader.
    search = session.plugins.hook.symtest_search
    session.shared((__name__, path.parent), lambda: search(session=session, path=path.parent))
    loaders = session.plugins.all(Loader).values()
    if not (claimant := next((each for each in loaders if each.claims(path)), None)):
        return False
    if path == root or not claimant.fallback:
        return True
    # It may be a file that another one imports.
    whole = session.shared(
        (__name__, "whole", root), lambda: discover(session, [str(root)], thorough=False)
    )
    is_imported = str(path) in whole.files and all(case.source != str(path) for case in whole.cases)
    return bool(whole.errors) or not is_imported


def _specs(root: Path, loaders: Mapping[str, Loader], suite: Suite) -> Iterator[_Spec]:
    if not root.exists():
        suite.error("no such file or folder", Location(display(root)))
    elif claimant := _claimant(root, loaders, suite):
        yield _Spec(claimant, root, root.name)
    elif root.is_dir():
        yield from _search(root, "", loaders, suite, set())
    elif fallback := next((name for name in loaders if loaders[name].fallback), None):
        yield _Spec(fallback, root, root.name)
    else:
        suite.error("no installed loader reads this file", Location(display(root)))


def _search(
    folder: Path, prefix: str, loaders: Mapping[str, Loader], suite: Suite, seen: set[str]
) -> Iterator[_Spec]:
    seen.add(os.path.realpath(folder))
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        suite.error(f"cannot search it: {error.strerror}", Location(display(folder)))
        return
    if prefix and any(entry.name == "pyvenv.cfg" for entry in entries):
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _NEVER_TESTS:
            continue
        path = folder / entry.name
        if claimant := _claimant(path, loaders, suite):
            yield _Spec(claimant, path, prefix + entry.name)
        elif entry.is_dir() and os.path.realpath(path) not in seen:
            yield from _search(path, f"{prefix}{entry.name}/", loaders, suite, seen)


def _claimant(path: Path, loaders: Mapping[str, Loader], suite: Suite) -> str | None:
    claimants = [name for name, loader in loaders.items() if loader.claims(path)]
    if len(claimants) > 1:
        suite.error(f"the loaders {' and '.join(claimants)} both claim it", Location(display(path)))
    return claimants[0] if claimants else None


def _load(spec: _Spec, loader: Loader, suite: Suite) -> Suite:
    part = Suite(suite.session, thorough=suite.thorough)
    part.files.append(str(spec.path))
    try:
        part.cases += loader.load(spec.path, spec.name, part)
    except SymtestError as error:
        part.errors += error.problems
    except (Exception, SystemExit) as error:
        if Flags.of(suite.session).debug:
            raise
        blame = suite.session.plugins.blame("loader", spec.loader, error)
        part.error(str(blame), Location(display(spec.path)))
    return part
