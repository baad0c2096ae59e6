from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from symtest import (
    Fixture,
    FixtureSpec,
    Invalid,
    Location,
    Problem,
    Session,
    Spelling,
    SymtestError,
    texts_with_dollars,
    unknown,
)
from symtest_documents import Table, as_written, display, invalid, violations
from symtest_flags import Overrides

from ._extending import extended, read_project
from ._plugins import activate, check_requirements
from ._root import FILE, find_root, lazy_names
from ._schema import schema

BRACED = Spelling(r"\$\{([^{}]*)\}")
"""How the project file spells a variable. No other dollar is special there."""


@runtime_checkable
class Dependent(Protocol):
    """A fixture's class may offer this, if its options name other fixtures without `${...}`."""

    def fixtures_needed(self, config: Mapping[str, Any]) -> Iterable[str]: ...


@dataclass(frozen=True)
class Project:
    """In its file only `${...}` expands: `root`, a section's `vars`, `--var` and `FIXTURE.KEY`."""

    root: Path
    document: Table
    constants: Mapping[str, str]
    offers: Mapping[str, tuple[str, ...] | None] = field(default_factory=dict)
    """For each fixture, its keys; None if only a run can tell."""
    specs: Mapping[str, FixtureSpec] = field(default_factory=dict)
    needs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each fixture, those that must start before it."""

    def expand(
        self,
        text: str,
        place: Location,
        later: Collection[str] = (),
        fixtures: Iterable[FixtureSpec] | None = None,
    ) -> str:
        """Fill in the constants. The keys of these fixtures (by default, of any), and the names in
        `later`, stay for the run."""
        known = self.offers if fixtures is None else [spec.name for spec in fixtures]
        values = {name: value for name, value in self.constants.items() if name not in later}
        for name in BRACED.names(text):
            if name not in values and name not in later:
                self.check_reference(name, known, place, later)
        return BRACED.fill(text, values)

    def check_reference(
        self, name: str, fixtures: Collection[str], place: Location, others: Iterable[str] = ()
    ) -> None:
        """Raise unless `name` is FIXTURE.KEY for one of these fixtures."""
        fixture, _, key = name.partition(".")
        if not (key and fixture in fixtures and key in (self.offers[fixture] or [key])):
            if key and fixture in self.offers and fixture not in fixtures:
                raise SymtestError(
                    f"${{{name}}} needs the fixture {fixture!r}, which this test lacks", place
                )
            keys = (f"{each}.{key}" for each in fixtures for key in self.offers[each] or ())
            raise SymtestError(unknown("variable", name, [*self.constants, *keys, *others]), place)

    def fixtures(self, names: Iterable[str], place: Location) -> tuple[FixtureSpec, ...]:
        """These fixtures in order, each after those that its configuration mentions."""
        chosen: dict[str, FixtureSpec] = {}

        def add(name: str, users: tuple[str, ...]) -> None:
            if name not in self.specs:
                hint = "" if self.specs else f"; declare it under 'fixtures' in {FILE}"
                raise SymtestError(unknown("fixture", name, self.specs) + hint, place)
            spec = self.specs[name]
            if name in users:
                raise SymtestError(
                    f"fixtures need each other: {' -> '.join((*users, name))}", spec.location
                )
            if users and self.specs[users[-1]].scope == "run" and spec.scope == "test":
                raise SymtestError(
                    f"{users[-1]!r} lasts the whole run, so {name!r} needs scope: run",
                    spec.location,
                )
            if name not in chosen:
                for needed in self.needs[name]:
                    add(needed, (*users, name))
                chosen[name] = spec

        for name in names:
            add(name, ())
        return tuple(chosen.values())


def find_project(session: Session, folder: Path) -> Project:
    """The nearest at or above a folder, with its plugins active; else an empty one rooted there."""
    root = find_root(session, folder)
    found = root and session.shared((__name__, root), lambda: _attempt(root, session))
    if isinstance(found, Project):
        return found
    if found:
        raise Invalid(found)
    empty = Table(Location(display(folder / FILE)))
    return Project(folder, empty, _constants(folder, empty, session))


def _attempt(root: Path, session: Session) -> Project | tuple[Problem, ...]:
    plugins = session.plugins
    try:
        start = Location(display(root / FILE), 1)
        document = read_project(root / FILE, sections := lazy_names(session))
        if isinstance(document, Table) and "extends" not in plugins.names("setting"):
            document = extended(document, root / FILE, sections)
        keys = document if isinstance(document, Table) else Table(start)
        found = violations(document, schema(plugins, keys), start)
        # A key may be unknown only because the package that owns it is missing.
        if keys.get("requires") and not any(each.path[:1] == ("requires",) for each in found):
            check_requirements(keys["requires"], keys.at("requires"))
        if found:
            raise invalid(found)
        activate(keys.table("plugins"), root, plugins)
        return _project(root, keys, session)
    except SymtestError as error:
        return error.problems


def _constants(root: Path, document: Table, session: Session) -> dict[str, str]:
    written = {
        name: as_written(value)
        for key in document.keys() - {"fixtures"}
        for name, value in document.table(key).table("vars").items()
    }
    return {**written, **Overrides.of(session).variables, "root": str(root)}


def _project(root: Path, document: Table, session: Session) -> Project:
    declared = document.table("fixtures")
    types = {}
    for name, settings in declared.items():
        try:
            types[name] = session.plugins.find(Fixture, settings["type"])
        except SymtestError as error:
            raise SymtestError(str(error), settings.at("type")) from None
    offers = {name: plugin.offers for name, plugin in types.items()}
    project = Project(root, document, _constants(root, document, session), offers)
    specs = {name: _spec(name, declared, types[name], project) for name in declared}
    needs = {name: _needs(specs[name], types[name], specs) for name in declared}
    return replace(project, specs=specs, needs=needs)


def _needs(spec: FixtureSpec, plugin: object, declared: Collection[str]) -> tuple[str, ...]:
    references = BRACED.names(" ".join(texts_with_dollars(spec.config)))
    owners = (reference.partition(".")[0] for reference in references if "." in reference)
    needs = [name for name in owners if name in declared]
    try:
        for name in plugin.fixtures_needed(spec.config) if isinstance(plugin, Dependent) else ():
            if name not in declared:
                raise SymtestError(unknown("fixture", name, declared))
            needs.append(name)
    except SymtestError as error:
        raise SymtestError(f"fixture {spec.name!r}: {error}", spec.location) from None
    return tuple(needs)


def _spec(name: str, declared: Table, plugin: type[Fixture], project: Project) -> FixtureSpec:
    from symtest_options import OptionError, configure

    def expanded(value: Any, place: Location) -> Any:
        if isinstance(value, Table):
            return {key: expanded(item, value.at(key)) for key, item in value.items()}
        if isinstance(value, list):
            return [expanded(item, place) for item in value]
        return (
            project.expand(value, place, plugin.placeholders) if isinstance(value, str) else value
        )

    settings, place = declared[name], declared.at(name)
    config = expanded(settings, place)
    kind, scope = config.pop("type"), config.pop("scope", "test")
    try:
        configure(plugin, config)
    except OptionError as error:
        # A value that another fixture fills in cannot be judged yet.
        if not (isinstance(error.value, str) and BRACED.names(error.value)):
            blamed = settings.places.get(error.option, place)
            raise SymtestError(f"fixture {name!r}: {error}", blamed) from None
    except SymtestError as error:
        raise SymtestError(f"fixture {name!r}: {error}", place) from None
    return FixtureSpec(
        name, kind, place, config, scope, os.path.dirname(os.path.abspath(place.path))
    )
