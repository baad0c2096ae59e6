"""What a run makes of specs that it could not load, or left alone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from symtest import Call, Case, Location, Step, Suite
from symtest_documents import DOCUMENT_SUFFIXES, display
from symtest_project import FILE

from ._search import Spec

_NAMED = 3


def warn_of_the_left(specs: Sequence[Spec], suite: Suite) -> None:
    """For those that a search takes only if it finds no other."""
    for loader in dict.fromkeys(spec.loader for spec in specs):
        names = [display(spec.path) for spec in specs if spec.loader == loader]
        more = f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else ""
        suite.warn(
            f"left out, although they read as {loader} tests: {', '.join(names[:_NAMED])}{more};"
            f" to run them, name them or add `{loader}: {{}}` to {FILE}"
        )


def advise(spec: Spec, part: Suite) -> None:
    """A spec with errors may be in a format that has to be declared."""
    if spec.path.suffix.lower() in DOCUMENT_SUFFIXES:
        return
    from symtest_project.lazy import advice

    lines = _lines_in_error(spec, part)
    if lines and spec.path.is_file() and (found := advice(spec.path, lines, part.session)):
        part.error(found, Location(display(spec.path)))


def as_erring_test(spec: Spec, part: Suite) -> None:
    """In their own runners, one malformed file does not keep the others from running."""
    file = display(spec.path)
    places = [error.location for error in part.errors if error.location]
    if len(places) < len(part.errors) or any(place.path != file for place in places):
        return
    calls = [
        Call("steps.error", place, request=error.message)
        for error, place in zip(part.errors, places, strict=True)
    ]
    case = Case(spec.name, Location(file), (Step("load", tuple(calls)),), keep_going=True)
    own_id = part.session.relative(spec.path)
    part.cases = [
        replace(case, id=own_id, source=str(spec.path), whole_source=True, format=spec.loader)
    ]
    part.errors = []


def _lines_in_error(spec: Spec, part: Suite) -> Collection[int]:
    places = (error.location for error in part.errors)
    return {place.line for place in places if place and place.path == display(spec.path)}
