"""What symtest.yaml and a script's embedded configuration say."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import symtest_re2
from symtest import Location, Suite, SymtestError, unknown
from symtest_documents import (
    Table,
    as_written,
    display,
    duration,
    invalid,
    parse_json,
    parse_yaml,
    plain,
    violations,
)
from symtest_project import Project

from . import words
from .archive import Section
from .schema import EMBEDDED_COMMAND

RESERVED = [
    "exec",
    "http",
    "req",
    "wait",
    "setenv",
    "unsetenv",
    "cd",
    "skip",
    "exit",
    "return",
    "output",
    "stdout",
    "stderr",
    "stdin",
    "file",
    "resp",
    "capture_jq",
    "capture_re",
    "server",
    "reply",
    "request",
]


class Word(NamedTuple):
    """Its arguments are templates, like a script's."""

    argv: tuple[str, ...]
    must_pass: bool = False


class Noun(NamedTuple):
    argv: tuple[str, ...]
    until: str
    exists: str


@dataclass(frozen=True)
class Settings:
    project: Project
    commands: Mapping[str, Word]
    waits: Mapping[str, Noun]
    fixtures: tuple[str, ...]
    http: str | None
    timeout: float
    sets_timeout: bool
    """False if it is the usual one."""
    for_services: Mapping[str, Any] = field(default_factory=dict)


@contextlib.contextmanager
def _at(place: Location) -> Iterator[None]:
    try:
        yield
    except SymtestError as error:
        raise SymtestError(error.problems[0].message, error.problems[0].location or place) from None


def read_settings(project: Project) -> Settings:
    table = project.document.table("txtar")

    def template(value: object, place: Location, *later: str) -> str:
        """Here only `${...}` expands, so every other dollar is doubled."""
        pieces = re.split(r"(\$\{[^{}]*\})", as_written(value))
        project.expand(as_written(value), place, later)
        return "".join(
            piece if index % 2 else piece.replace("$", "$$") for index, piece in enumerate(pieces)
        )

    commands = {}
    for word, entry in table.table("commands").items():
        place = table["commands"].at(word)
        if word in RESERVED:
            raise SymtestError(
                f"{word!r} is a word of the language, so it cannot be a command", place
            )
        long = entry if isinstance(entry, Table) else {"command": entry}
        commands[word] = Word(
            tuple(template(each, place) for each in long["command"]), bool(long.get("must_pass"))
        )
    waits = {}
    for noun, entry in table.table("waits").items():
        with _at(place := entry.at("command")):
            word, *args = words.split(template(entry["command"], place, "id")) or [""]
            if word not in commands and (word != "exec" or not args):
                raise SymtestError(unknown("command", word, [*commands, "exec"]))
        for key in entry.keys() & {"until", "exists"}:
            with _at(entry.at(key)):
                symtest_re2.regex(project.expand(entry[key], entry.at(key), ["id"]))
        patterns = (
            project.expand(entry.get(key, entry["until"]), place, ["id"])
            for key in ("until", "exists")
        )
        waits[noun] = Noun((*(commands[word].argv if word != "exec" else ()), *args), *patterns)
    with _at(table.at("timeout")):
        if not (timeout := duration(as_written(table.get("timeout", "60s")))):
            raise SymtestError("the timeout must be above 0")
    fixtures = tuple(table.get("fixtures", ()))
    project.fixtures(fixtures, table.at("fixtures"))
    http = template(table["http"], table.at("http")) if "http" in table else None
    return Settings(project, commands, waits, fixtures, http, timeout, "timeout" in table)


def with_embedded(settings: Settings, section: Section, suite: Suite) -> Settings:
    file = display(section.spec)
    start = Location(file, section.line + 1)
    try:
        text = section.data.decode()
    except UnicodeDecodeError as error:
        place = Location(file, start.line + section.data.count(b"\n", 0, error.start))
        raise SymtestError("not UTF-8 text; save the file as UTF-8", place) from None
    if section.name.endswith(".json"):
        document = parse_json("\n" * section.line + text, file)
    else:
        document = parse_yaml(text, file, first_line=start.line) or Table(start)
    if not isinstance(document, Table):
        raise SymtestError(f"{section.name} must hold a mapping", start)
    commands, services = dict(settings.commands), dict(settings.for_services)
    for key, value in document.items():
        place = document.at(key)
        if key == "exclusive":
            suite.warn("'exclusive' has no effect; choose tests with --run", place)
        elif key in commands:
            if found := violations(value, EMBEDDED_COMMAND, place, text_matters=False):
                raise invalid(found)
            extra = (as_written(arg).replace("$", "$$") for arg in value.get("extra_args", ()))
            commands[key] = commands[key]._replace(argv=(*commands[key].argv, *extra))
        elif key not in settings.project.specs:
            raise SymtestError(
                unknown("command or fixture", key, [*commands, *settings.project.specs]), place
            )
        elif isinstance(value, Table | None):
            services[key] = plain(value or {})
        else:
            raise SymtestError(f"the settings for {key!r} must be a mapping", place)
    return replace(settings, commands=commands, for_services=services)
