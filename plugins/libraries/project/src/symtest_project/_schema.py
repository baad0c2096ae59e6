from __future__ import annotations

from collections.abc import Container
from typing import Any

from symtest import Plugins

_TEXTS = {"type": "array", "items": {"type": "string", "minLength": 1}}
OWN_KEYS: dict[str, Any] = {
    "$schema": {"type": "string"},
    "extends": {
        "type": "string",
        "minLength": 1,
        "description": "Another project file to start from, by a path from this one.",
    },
    "requires": _TEXTS | {"description": "Packages that the suite needs, as pip writes them."},
    "plugins": {
        "type": "object",
        "properties": {
            "load": _TEXTS | {"description": "Python files, relative to this one."},
            "disable": _TEXTS | {"description": "NAME, KIND:NAME or PACKAGE:KIND:NAME."},
            "prefer": _TEXTS | {"description": "PACKAGE:KIND:NAME, where two share a name."},
        },
        "additionalProperties": False,
    },
    "fixtures": {
        "type": "object",
        "additionalProperties": {
            "description": "Any other key is an option of the fixture's type.",
            "type": "object",
            "properties": {"type": {"type": "string"}, "scope": {"enum": ["test", "run"]}},
            "required": ["type"],
        },
    },
}


def schema(plugins: Plugins, used: Container[str] | None = None) -> dict[str, Any]:
    """Of symtest.yaml. Only the plugins that own a `used` key are imported."""
    sections: dict[str, Any] = {
        key: plugins.load("setting", key) if used is None or key in used else {}
        for key in plugins.names("setting")
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "symtest.yaml",
        "type": "object",
        "properties": OWN_KEYS | sections,
        "additionalProperties": False,
    }
