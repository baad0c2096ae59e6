"""The single statement of what `def.yaml` and bfan's configuration files may hold."""

from typing import Any

from symtest_settings.schema import SETTINGS

_SCALAR = {"type": ["string", "number", "boolean"]}


def _described(text: str, schema: dict[str, Any] = _SCALAR) -> dict[str, Any]:
    return schema | {"description": text}


ACTIONS = {
    "run": _described("A command, split at spaces. `FILE | COMMAND` feeds it a file."),
    "shell": _described("A line for /bin/sh."),
    "background": _described("[ID] COMMAND"),
    "kill": _described("The ID of a background process."),
    "diff": _described("RESULT REFERENCE [KEY=VALUE...] [| FILTER]..."),
    "exitCode": _described("What the next command must exit with."),
    "timeout": _described("Seconds for the next command; 1200 by default."),
    "skip": _described("Why this whole step is left out.", {"type": [*_SCALAR["type"], "null"]}),
}
_ACTION = _described(
    "One key: one of these, or an action from any plugin.",
    {"type": "object", "minProperties": 1, "properties": ACTIONS},
)
_STEP = {
    "type": "object",
    "minProperties": 1,
    "additionalProperties": {"type": ["array", "null"], "items": _ACTION},
}
_NAMES = {"type": ["array", "string", "number", "null"], "items": _SCALAR}
AS_TEXT: dict[str, Any] = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "def.yaml",
    "type": "object",
    "required": ["steps"],
    "properties": {
        "steps": {"type": "array", "items": _STEP},
        "tags": _described("A list, or names separated by commas.", _NAMES),
        "fixtures": _described("Names from symtest.yaml.", _NAMES),
    },
}
"""The part of `def.yaml` that is read as bfan reads it, with every scalar as text."""
DEFINITION: dict[str, Any] = AS_TEXT | {"properties": AS_TEXT["properties"] | {"with": SETTINGS}}
_VARIABLES = {
    "type": ["object", "null"],
    "additionalProperties": {"type": [*_SCALAR["type"], "null"]},
}
CONFIGURATION = {
    "type": ["object", "null"],
    "properties": {
        "env": {"type": ["object", "null"], "properties": {"variables": _VARIABLES}},
        "prefix": {"type": ["array", "null"], "items": {"type": "string"}},
    },
}
