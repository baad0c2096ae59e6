"""Checking documents against a JSON Schema, in words that a user can act on.

jsonschema is slow to import and to run, so it sees each *shape* of data once: the data with its
free text blanked. Shapes that have passed are remembered between runs.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from symtest import Invalid, Location, Problem, unknown

from ._files import cache_folder
from ._values import Table, as_written
from ._words import nearest

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "null",
}
_HOLDS_A_VARIABLE = r"\{"


def or_variable(schema: Mapping[str, Any]) -> dict[str, Any]:
    """For a number or a boolean that may also be written as a variable, such as "{n}"."""
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    return {**schema, "type": [*types, "string"], "pattern": _HOLDS_A_VARIABLE}


class Violation(NamedTuple):
    message: str
    location: Location
    path: tuple[str | int, ...]
    unknown_key: str | None = None
    """Set if the only fault is that this key, in the mapping at `path`, is not in the schema."""
    meant: str | None = None
    """The key of the schema that `unknown_key` looks like a misspelling of."""


def violations(
    document: Any, schema: Mapping[str, Any], start: Location, *, text_matters: bool = True
) -> list[Violation]:
    """All that is wrong with a document.

    Pass `text_matters=False` if the schema asks only whether a string is empty or holds a `{`.
    """
    sample = document if text_matters else _shape(document)
    digest = hashlib.sha256(repr((schema, sample)).encode()).hexdigest()
    mark = cache_folder() / "valid" / digest
    with contextlib.suppress(OSError):
        if mark.exists():
            return []

    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(schema)
    if not validator.is_valid(sample):
        errors = validator.iter_errors(document)
        found = [each for error in errors for each in _explain(error, document, start)]
        return sorted(dict.fromkeys(found), key=lambda violation: violation.location)
    with contextlib.suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return []


def invalid(found: Iterable[Violation]) -> Invalid:
    """The error to raise for these violations."""
    return Invalid(Problem(each.message, each.location) for each in found)


def _shape(value: Any) -> Any:
    if isinstance(value, str):
        return "{" if "{" in value else value and "-"
    if isinstance(value, dict):
        return {key: _shape(item) for key, item in value.items()}
    if isinstance(value, list):
        return list({repr(shape): shape for shape in map(_shape, value)}.values())
    if isinstance(value, int | float) and not isinstance(value, bool) and value > 1:
        return 2 if isinstance(value, int) else 2.5
    return value


def _explain(error: ValidationError, document: Any, start: Location) -> Iterator[Violation]:
    path = tuple(error.absolute_path)
    place = _locate(document, path, start)
    value: Any = error.instance
    schema: Any = error.schema
    rule: Any = error.validator_value
    subject = next((repr(part) for part in reversed(path) if isinstance(part, str)), "the file")
    if path and isinstance(path[-1], int):
        subject = f"item {path[-1] + 1} of {subject}"
    if error.validator == "additionalProperties":
        known = schema.get("properties", {})
        for key in value:
            if key not in known:
                yield Violation(
                    unknown("key", key, known), value.at(key), path, key, nearest(key, known)
                )
        return
    takes_variable = schema.get("pattern") == _HOLDS_A_VARIABLE
    if takes_variable and error.validator in ("type", "pattern"):
        wanted = " or ".join(_TYPES[name] for name in schema["type"] if name != "string")
        message = f"{subject} must be {wanted}, not {_describe(value)}"
    elif error.validator == "type":
        wanted = " or ".join(_TYPES[name] for name in ([rule] if isinstance(rule, str) else rule))
        hint = "; put it in quotes" if "string" in rule and isinstance(value, bool) else ""
        message = f"{subject} must be {wanted}, not {_describe(value)}{hint}"
    elif error.validator == "enum":
        message = f"{subject}: {unknown('value', value, map(str, rule))}"
    elif error.validator in ("minItems", "minLength", "minProperties") and rule == 1:
        message = f"{subject} must not be empty"
    else:
        message = f"{subject}: {error.message[:200]}"
    yield Violation(message, place, path)


def _describe(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return (
        repr(value[:60])
        if isinstance(value, str)
        else "empty"
        if value is None
        else as_written(value)
    )


def _locate(value: Any, path: Sequence[str | int], place: Location) -> Location:
    for part in path:
        if isinstance(value, Table):
            place = value.at(str(part))
        value = value[part]
        if isinstance(part, int) and isinstance(value, Table):
            place = value.location
    return place
