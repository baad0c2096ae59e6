"""Settings whose variables have been filled in, as typed values."""

import codecs
import os
import re
from pathlib import Path

from symtest import SymtestError
from symtest_documents import Table, as_written, duration, merged
from symtest_flags import Settings

from ._conditions import Condition
from ._plan import Inputs, Plan
from .values import needs, number, switch, words


def read_plan(own: Table, defaults: Table, start: Path) -> Plan:
    both = merged(defaults, own) if defaults else own
    settings = Settings(
        strict=bool(switch(both, "strict")),
        hermetic=bool(switch(both, "hermetic")),
        pass_env=_names(both, "pass_env"),
        path=_folders(both, start),
        secrets=_names(both, "secrets"),
        cookies=bool(switch(both, "cookies")),
        any_line_end=switch(both, "any_line_end"),
        output_encoding=_encoding(both),
    )
    inputs = words(both, "inputs")
    usual, own_values = _environment(defaults), own.get("env", {})
    dropped = tuple(
        name for name in usual if own_values is None or own_values.get(name, "") is None
    )
    has_needs = "locks" in both or "resources" in both
    return Plan(
        settings,
        timeout=_timeout(both),
        retries=number(both, "retry_count", whole=True, least=0) or 0,
        isolate=bool(switch(both, "isolate")),
        inputs=Inputs(inputs, str(start), both.at("inputs")) if inputs else None,
        environment=_environment(own),
        default_environment={name: usual[name] for name in usual if name not in dropped},
        dropped_variables=dropped,
        needs=needs(both) if has_needs else None,
        expected_failure=switch(both, "expected_failure"),
        skips=_skips(both, start) if "skip_if" in both or "skip_unless" in both else (),
    )


def _names(table: Table, key: str) -> tuple[str, ...]:
    for name in (names := words(table, key)):
        if re.search(r"[\s=,$]", name):
            # It may be a secret's value, so it is not repeated.
            message = f"{key!r} takes a list of the names of environment variables, such as [A, B]"
            raise SymtestError(message, table.at(key))
    return names


def _encoding(table: Table) -> str | None:
    if (name := table.get("output_encoding")) is None:
        return None
    try:
        "".encode(name := as_written(name).strip())
    except (LookupError, ValueError):
        message = f"output_encoding: {name!r} is no encoding of text here; try cp1252 or utf-16"
        raise SymtestError(message, table.at("output_encoding")) from None
    return codecs.lookup(name).name


def _folders(table: Table, start: Path) -> tuple[str, ...]:
    folders = [
        name if name.startswith("${") else os.path.normpath(start / name)
        for name in words(table, "path")
    ]
    for folder in folders:
        if os.pathsep in folder:
            message = f"path: {folder} holds {os.pathsep!r}; give a list of folders"
            raise SymtestError(message, table.at("path"))
    return tuple(folders)


def _environment(table: Table) -> dict[str, str]:
    for name in (given := table.table("env")):
        if not name or "=" in name:
            raise SymtestError(f"env: {name!r} cannot be the name of a variable", given.at(name))
    return {name: as_written(value) for name, value in given.items() if value is not None}


def _timeout(table: Table) -> float | None:
    if isinstance(text := table.get("timeout"), str) and re.fullmatch(r"\s*[\d.].*[a-z]\s*", text):
        try:
            seconds = duration(text.strip())
        except SymtestError as error:
            raise SymtestError(f"timeout: {error}", table.at("timeout")) from None
        if not seconds:
            raise SymtestError("'timeout' must be above 0", table.at("timeout"))
        return seconds
    found: float | None = number(table, "timeout", above=0)
    return found


def _skips(table: Table, start: Path) -> tuple[Condition, ...]:
    skips = tuple(
        Condition.parse(mode, text, start, table.at(f"skip_{mode}"))
        for mode in ("if", "unless")
        for text in words(table, f"skip_{mode}")
    )
    if len({each.kind for each in skips if each.mode == "unless" and each.is_of_platform}) > 1:
        message = "skip_unless needs all its conditions, so this never runs; use skip_if"
        raise SymtestError(message, table.at("skip_unless"))
    return skips
