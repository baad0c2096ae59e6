"""One case file, with all that it imports, as cases."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Case, Location, Suite, SymtestError
from symtest_documents import Table, as_written
from symtest_flags import Overrides, OwnVariables
from symtest_settings import Plan, Spec
from symtest_settings.schema import GENERAL

from . import _lint
from ._imports import Tree
from ._translate import Translator
from ._variables import Variables, value_text
from .merging import resolve

_PLAIN = Plan()


class Entry(NamedTuple):
    """A case's trait: what its file says of it. Only if `session.facts[Entry]` is true."""

    table: Table
    """In the layered form, merged with its bases, and with its variables filled in."""
    setup: Mapping[str, str]
    """The file's `environment_variables`."""


def load_file(path: Path, suite: Suite, document: Table | None = None) -> list[Case]:
    """The cases of a file, or of a `document` that takes the place of its content."""
    given = dict(Overrides.of(suite.session).variables)
    tree = Tree(path, suite, document)
    for entry in tree.entries:
        _lint.empty_checks(entry, suite)
    in_setup = Variables(given).in_text
    setup = {key: in_setup(value_text(value)) for key, value in tree.environment.items()}
    translator = Translator(str(path), setup, suite)
    spec = Spec(path.parent, suite.session.workspace, suite)
    has_settings = spec.has_settings
    cases: list[Case] = []
    for entry in resolve(tree.entries, suite, complete=tree.complete):
        own = {key: value_text(value) for key, value in entry.table("variables").items()} | given
        first = len(cases)
        try:
            if has_settings or not GENERAL.keys().isdisjoint(entry):
                cases += _variants(entry, own, spec, translator)
            else:
                cases.append(_case(entry, Variables(own), translator, _PLAIN))
        except SymtestError as error:
            for problem in error.problems:
                suite.error(f"case {entry['name']!r}: {problem.message}", problem.location)
        if suite.session.facts.get(Entry):
            cases[first:] = [_with_entry(case, entry, setup) for case in cases[first:]]
    _lint.repeated_names(cases, suite)
    if suite.thorough:
        _lint.thorough(cases, suite)
    return cases


def _with_entry(case: Case, entry: Table, setup: Mapping[str, str]) -> Case:
    if variables := case.trait(OwnVariables):
        entry = Variables(variables.values).in_value(entry)
    return replace(case, traits=(*case.traits, Entry(entry, setup)))


def _case(
    entry: Table, variables: Variables, translator: Translator, plan: Plan, *traits: object
) -> Case:
    if variables.values:
        entry, traits = variables.in_value(entry), (*traits, OwnVariables(variables.values))
    case = translator.case(entry, plan, traits)
    if translator.has_negatives:
        _lint.unfilled_negatives(case, variables.values, plan, translator.suite)
    return case


def _variants(
    entry: Table, variables: Mapping[str, str], spec: Spec, translator: Translator
) -> Iterator[Case]:
    settings, rest = _apart(entry)
    plans = spec.plans(settings, variables)
    name = Variables(variables).in_text(as_written(entry["name"]))
    traits = []
    if any(plan.settings.strict for plan in plans):
        from symtest_settings import Places

        traits.append(Places(frozenset(_places(entry))))
    for plan in plans:
        values = Variables({**variables, **plan.variables}, plan.variables.keys() - variables)
        case = _case(rest, values, translator, plan, *traits)
        # A case file retries a step, and not the whole test.
        once = plan._replace(retries=0) if plan.retries else plan
        applied = once.apply(case, spec.suite, name=name)
        if case.prepare and (copying := applied.prepare[len(case.prepare) :]):
            # `outputs` also removes what `inputs` has brought in.
            applied = replace(applied, prepare=(*copying, *case.prepare))
        yield applied


def _apart(entry: Table) -> tuple[Table, Table]:
    """The keys that `defaults` may also give, and those that the translation reads."""
    settings, rest = Table(entry.location), Table(entry.location)
    for key, value in entry.items():
        if key in GENERAL or key == "expected_failure":
            settings.put(key, value, entry.at(key))
        if key not in GENERAL:
            rest.put(key, value, entry.at(key))
    execution, scheduling = entry.table("execution"), entry.table("scheduling")
    if "env" in execution:  # Its values are a case file's own affair, but null drops a default.
        nulls = Table(execution.at("env"))
        nulls.update(
            (name, None) for name, value in execution.table("env").items() if value is None
        )
        settings.put("env", None if execution["env"] is None else nulls, nulls.location)
    for key in scheduling.keys() & {"locks", "resources"}:
        settings.put(key, scheduling[key], scheduling.at(key))
    return settings, rest


def _places(value: Any) -> Iterator[Location]:
    if isinstance(value, Table):
        yield value.location
        yield from value.places.values()
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _places(item)
