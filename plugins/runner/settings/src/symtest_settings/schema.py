"""The single statement of the settings, for the schemas of every format."""

from typing import Any

from symtest_documents import or_variable

_Schema = dict[str, Any]
_SCALAR = {"type": ["string", "number", "boolean"]}


def _switch(description: str) -> _Schema:
    return or_variable({"type": ["boolean", "null"], "description": description})


def _number(kind: str, **rules: Any) -> _Schema:
    return or_variable({"type": [kind, "null"], **rules})


def _words(description: str) -> _Schema:
    word = {"type": ["string", "number"], "minLength": 1}
    types = ["array", "string", "null"]
    return {"type": types, "minLength": 1, "items": word, "description": description}


_CONDITION = "linux, darwin, windows, exec PROGRAM or env NAME."

GENERAL: dict[str, _Schema] = {
    "strict": _switch("Exit codes count, text is not trimmed, and a warning fails the test."),
    "hermetic": _switch("A fresh HOME and TMPDIR, a fixed locale, and few inherited variables."),
    "any_line_end": _switch("CRLF and CR equal LF in every check of text, also under strict."),
    "output_encoding": {
        "type": ["string", "null"],
        "minLength": 1,
        "description": "What commands print, such as cp1252 or utf-16. Checks see it as UTF-8.",
    },
    "pass_env": _words("Globs of the caller's variables that a hermetic test keeps."),
    "isolate": _switch("Run in a fresh folder."),
    "inputs": _words("Files, folders or globs to copy into the fresh folder."),
    "path": _words("Folders to put before PATH."),
    "matrix": {
        "type": ["object", "null"],
        "description": "One test for each combination of these variables' values.",
        "properties": {
            "exclude": {
                "type": "array",
                "items": {"type": "object", "minProperties": 1, "additionalProperties": _SCALAR},
                "description": "Combinations to leave out.",
            }
        },
        "additionalProperties": {"type": "array", "minItems": 1, "items": _SCALAR},
    },
    "each": {
        "type": ["string", "null"],
        "minLength": 1,
        "description": "A glob: one test for each match, with the variables path, file and stem.",
    },
    "skip_if": _words(_CONDITION),
    "skip_unless": _words(_CONDITION),
    "secrets": _words("Environment variables whose values are never printed or stored."),
    "cookies": _switch("The test's requests share a cookie jar."),
}
"""Those that case files had no key for."""

RESOURCES = {
    "cpu_cores": _number("integer", minimum=1),
    "estimated_time": _number("number", minimum=0),
    "min_memory_mb": _number("number", minimum=0),
    "max_memory_mb": _number("number", exclusiveMinimum=0),
    "priority": _number("number", description="Higher starts first."),
}
KEYS: dict[str, _Schema] = GENERAL | {
    "env": {
        "type": ["object", "null"],
        "additionalProperties": {"type": [*_SCALAR["type"], "null"]},
    },
    "timeout": {
        "type": ["number", "string", "null"],
        "exclusiveMinimum": 0,
        "description": "For each command: seconds, or a duration such as 1m30s.",
    },
    "retry_count": _number("integer", minimum=0, description="Further attempts after a failure."),
    "expected_failure": _switch("The test should fail."),
    "locks": _words("Tests that share a lock never run at once."),
    "resources": {
        "type": ["object", "null"],
        "properties": RESOURCES,
        "additionalProperties": False,
    },
}
SETTINGS = {
    "type": ["object", "null"],
    "description": "Settings, which every format shares.",
    "properties": KEYS,
    "additionalProperties": False,
}
