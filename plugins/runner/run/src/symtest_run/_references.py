"""Finding a misspelt `${FIXTURE.KEY}` before anything runs, in any format."""

from collections.abc import Iterator

from symtest import (
    Case,
    Fixture,
    Location,
    Spelling,
    Suite,
    SymtestError,
    Template,
    texts_with_dollars,
    unknown,
)
from symtest_documents import nearest


def check_references(suite: Suite) -> None:
    for case in suite.cases:
        if case.fixtures:
            _check(case, suite)


def _check(case: Case, suite: Suite) -> None:
    try:
        offers = {
            spec.name: suite.session.plugins.find(Fixture, spec.type).offers
            for spec in case.fixtures
        }
    except SymtestError:
        return  # The test will say so, where a plugin that only it can see is known too.
    known = [f"{fixture}.{key}" for fixture, keys in offers.items() for key in keys or ()]
    for name, place in _references(case):
        fixture, _, key = name.partition(".")
        if not key or name in known or name in case.constants:
            continue
        if offers.get(fixture) is not None:
            suite.error(unknown("variable", name, known), place)
        elif fixture not in offers and nearest(name, known):
            # It may be meant for the program, which gets it as it is.
            suite.warn(unknown("variable", name, known), place)


def _references(case: Case) -> Iterator[tuple[str, Location]]:
    environment = [*case.default_environment.values(), *case.environment.values()]
    yield from ((name, case.location) for name in _names(environment, Spelling()))
    for call in (*case.prepare, *case.calls()):
        names = _names((call.args, call.options), Spelling()) + _names(call.request, None)
        yield from ((name, call.location) for name in names)


def _names(value: object, unmarked: Spelling | None) -> list[str]:
    """`unmarked` is the spelling of text that no loader has marked, if it has variables at all."""
    names: list[str] = []
    for text in texts_with_dollars(value):
        if spelling := text.spelling if isinstance(text, Template) else unmarked:
            names += spelling.names(text)
    return names
