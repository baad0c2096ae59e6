"""The project file, `.symtest/symtest.json`: defaults for `symtest run`, which flags beat."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from symtest import Location, Session, hookimpl
from symtest_documents import display, invalid, plain, read_document, violations

_TEXT, _SWITCH = {"type": ["string", "null"]}, {"type": ["boolean", "null"]}
_SECTIONS: dict[str, dict[str, Any]] = {
    "run": {
        "config_file": _TEXT,
        "parallel": _SWITCH,
        "workers": {"type": ["integer", "null"], "minimum": 1},
        "execution_mode": _TEXT,
        "history_dir": _TEXT,
        "regression_threshold": {"type": ["number", "null"], "exclusiveMinimum": 0},
        "with_deps": _SWITCH,
        "error_analysis": _SWITCH,
        "error_analysis_all": _SWITCH,
    },
    "report": {"text": _TEXT, "html": _TEXT, "junit": _TEXT},
}
_OPTIONS = {
    "config_file": "paths",
    "text": "text_report",
    "html": "html_report",
    "junit": "junit_xml",
}


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


SCHEMA = _closed({"$schema": _TEXT} | {name: _closed(keys) for name, keys in _SECTIONS.items()})


def schema(_plugins: object) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **SCHEMA}


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--defaults", metavar="FILE", help="read this in place of .symtest/symtest.json"
    )
    group.add_argument("--no-config", action="store_true", help="ignore .symtest/symtest.json")


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    named = session.option("defaults")
    path = session.workspace / (named or ".symtest/symtest.json")
    if not named and (session.option("no_config") or not path.exists()):
        return
    document = read_document(path)
    found = violations(document, SCHEMA, Location(display(path), 1))
    if found and (named or not isinstance(document, dict)):
        raise invalid(found)
    for each in found:
        session.warn(each.message, each.location)
    bad = {each.path for each in found if each.unknown_key is None}
    for section, keys in _SECTIONS.items():
        for key, value in plain(document.table(section)).items():
            option = _OPTIONS.get(key, key)
            if (
                key in keys
                and value is not None
                and (section, key) not in bad
                and session.option(option) in (None, [])
            ):
                setattr(session.options, option, [value] if option == "paths" else value)
