"""From paths to cases."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import symtest_settings as settings
from symtest import Invalid, Loader, Location, Session, Suite, SymtestError
from symtest_documents import display
from symtest_flags import Facts, Flags, Overrides, Settings
from symtest_project import lazy_names
from symtest_secrets import conceal

from ._dependencies import check_dependencies
from ._formats import loader_named
from ._identity import told_apart
from ._search import Search, Spec

_DEFAULT_FILE = "test_cases.json"


def discover(
    session: Session, paths: Sequence[str] | None, *, thorough: bool, format: str | None = None
) -> Suite:
    """The tests under these paths, with what is wrong with them. `format` is as `--format`."""
    from symtest_steps.sharing import protect_baselines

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
    search = Search(loaders, suite, format or _asked_format(session))
    specs = _specs(roots, search, suite)
    parts = {key: _load(spec, suite) for key, spec in specs.items()}
    _handle_faulty_specs(specs, parts, suite)
    for part in _not_imported(parts):
        suite.cases += map(overrides.apply, part.cases)
        suite.files += part.files
        suite.errors += part.errors
        suite.warnings += part.warnings
    conceal(suite)
    protect_baselines(suite)
    _warn_of_broken_links(search.broken_links, suite)
    suite.cases = told_apart(suite.cases)
    of_loaders = len(suite.warnings)
    check_dependencies(suite)
    if any(case.fixtures for case in suite.cases):
        from ._references import check_references

        check_references(suite)
    if (later := suite.warnings[of_loaders:]) and _any_is_strict(suite):
        suite.cases = settings.attach_doubts(suite.cases, later, of_one_spec=False)
    suite.errors = list(dict.fromkeys(suite.errors))
    suite.warnings = list(dict.fromkeys(suite.warnings))
    return suite


def _asked_format(session: Session) -> str | None:
    if (format := Flags.of(session).spec_format) is not None:
        Facts.of(session).rerun_flags.add(f"--format={format}")
    return format


def _specs(roots: Sequence[Path], search: Search, suite: Suite) -> dict[str, Spec]:
    """By their real paths."""
    sure: dict[str, Spec] = {}
    spare: dict[str, Spec] = {}
    for root in roots:
        for spec in search.specs(root):
            (spare if spec.if_alone else sure).setdefault(os.path.realpath(spec.path), spec)
    if sure and (left := [spec for key, spec in spare.items() if key not in sure]):
        from ._unloaded import warn_of_the_left

        warn_of_the_left(left, suite)
    return sure or spare


def _handle_faulty_specs(
    specs: Mapping[str, Spec], parts: Mapping[str, Suite], suite: Suite
) -> None:
    if not (faulty := [key for key, part in parts.items() if part.errors]):
        return
    from ._unloaded import advise, as_erring_test

    others_can_run = not suite.thorough and len(faulty) < len(parts)
    lazy = lazy_names(suite.session)
    for key in faulty:
        if specs[key].loader not in lazy:
            advise(specs[key], parts[key])
        elif others_can_run:
            as_erring_test(specs[key], parts[key])


def _any_is_strict(suite: Suite) -> bool:
    return any(Settings.of(case).strict for case in suite.cases)


def is_suite(session: Session, path: Path, root: Path) -> bool:
    # The project's own plugins may include a loader.
    search = session.plugins.hook.symtest_search
    session.shared((__name__, path.parent), lambda: search(session=session, path=path.parent))
    found = Suite(session)
    finder = Search(session.plugins.all(Loader), found, _asked_format(session))
    spec = finder.spec_at(path, path.name, is_named=path == root)
    if found.errors and path.is_file():
        raise Invalid(found.errors)
    if not spec or path == root or path.is_dir():
        return bool(spec)
    # It may be a file that another one imports or includes.
    whole = session.shared(
        (__name__, "whole", root), lambda: discover(session, [str(root)], thorough=False)
    )
    if spec.if_alone:
        return str(path) in whole.files
    is_imported = str(path) in whole.files and all(case.source != str(path) for case in whole.cases)
    return bool(whole.errors) or not is_imported


def _not_imported(parts: Mapping[str, Suite]) -> list[Suite]:
    """A file that another one imports is not also a suite of its own."""
    imports = {key: {*map(os.path.realpath, part.files[1:])} for key, part in parts.items()}
    imported = set().union(*imports.values())
    # Files that import each other have no such root, and must not vanish with their error.
    covered = set().union(*(files for key, files in imports.items() if key not in imported))
    return [part for key, part in parts.items() if key not in covered]


def _warn_of_broken_links(links: Sequence[Path], suite: Suite) -> None:
    """In a baseline, one is data."""
    calls = (call for case in (suite.cases if links else ()) for call in case.calls())
    baselines = {Path(baseline.path) for call in calls for baseline in call.baselines}
    for link in links:
        if baselines.isdisjoint(link.parents):
            message = f"it links to {os.readlink(link)}, which is not there; any test in it is lost"
            suite.warn(message, Location(display(link)))


def _load(spec: Spec, suite: Suite) -> Suite:
    part = Suite(suite.session, thorough=suite.thorough)
    part.files.append(str(spec.path))
    try:
        part.cases += loader_named(spec.loader, suite.session).load(spec.path, spec.name, part)
        part.cases = settings.apply_defaults(part.cases, spec.path, part)
        if part.warnings and _any_is_strict(part):
            part.cases = settings.attach_doubts(part.cases, part.warnings, of_one_spec=True)
    except SymtestError as error:
        part.errors += error.problems
    except (Exception, SystemExit) as error:
        if Flags.of(suite.session).debug:
            raise
        blame = suite.session.plugins.blame("loader", spec.loader, error)
        part.error(str(blame), Location(display(spec.path)))
    return part
