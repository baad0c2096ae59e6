"""The `txtar` key of symtest.yaml."""

from typing import Any

_TEXT = {"type": "string", "minLength": 1}
_ARGV = {"type": "array", "minItems": 1, "items": {"type": ["string", "number"]}}


def _closed(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _named(each: dict[str, Any], description: str) -> dict[str, Any]:
    return {"type": "object", "description": description, "additionalProperties": each}


_COMMAND = (
    _closed({"command": _ARGV, "must_pass": {"type": "boolean"}}, "command")
    | _ARGV
    | {"type": ["array", "object"]}
)
SCHEMA = _closed(
    {
        "commands": _named(_COMMAND, "A word for scripts, and the arguments that it starts with."),
        "fixtures": {"type": "array", "items": _TEXT, "description": "Started for every script."},
        "http": _TEXT | {"description": "The default address of `http get /path`."},
        "waits": _named(
            _closed({"command": _TEXT, "until": _TEXT, "exists": _TEXT}, "command", "until"),
            "The nouns of `wait`.",
        ),
        "vars": _named({"type": ["string", "number", "boolean"]}, "Constants."),
        "timeout": {
            "type": ["string", "number"],
            "description": "For each command; 60s by default.",
        },
    }
)
EMBEDDED_COMMAND = _closed({"extra_args": _ARGV | {"minItems": 0}})
