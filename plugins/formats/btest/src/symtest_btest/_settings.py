"""bfan's layered configuration, and the variables that come of it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Invalid, Location, Problem, Session, SymtestError
from symtest_documents import (
    Table,
    as_written,
    display,
    parse_json,
    parse_yaml,
    read_text,
    violations,
)

from .schema import CONFIGURATION


class Settings(NamedTuple):
    variables: Mapping[str, str]
    """As written, with their templates."""
    template: Mapping[str, str]
    """What `${name}` means in a value."""
    prefixes: tuple[str, ...]
    passed_in: Mapping[str, str]
    """The caller's BFAN_ variables and --env."""
    filter_folders: tuple[str, ...]

    def render(
        self, variables: Mapping[str, str], pwd: str, caller: Mapping[str, str]
    ) -> dict[str, str]:
        template = {**self.template, "PWD": pwd}
        return {
            name: substitute(_render(name, value, template), caller)
            for name, value in variables.items()
        }


def substitute(text: str, values: Mapping[str, str]) -> str:
    """`$NAME`; an unknown one stays."""
    return (
        re.sub(r"\$(\w+)", lambda match: values.get(match[1], match[0]), text)
        if "$" in text
        else text
    )


def _render(name: str, value: str, template: Mapping[str, str]) -> str:
    plain = rf"\$\{{({'|'.join(template)})\}}"
    if not re.search(r"\$\{|<%|(?m:^\s*%)", re.sub(plain, "", value)):
        return re.sub(plain, lambda match: template[match[1]], value)
    from mako.template import Template  # type: ignore[import-untyped]

    try:
        return str(Template(value, strict_undefined=True).render(**template))
    except Exception as error:
        raise SymtestError(f"cannot expand the variable {name}={value}: {error}") from None


def read_checked(path: Path, schema: Mapping[str, Any]) -> Table:
    """YAML scalars are text, as they were written."""
    start, text = Location(display(path), 1), read_text(path)
    document = (
        parse_json(text, start.path)
        if path.suffix == ".json"
        else parse_yaml(text, start.path, typed=False)
    )
    if found := violations(document, schema, start, text_matters=False):
        raise Invalid(Problem(each.message, each.location) for each in found)
    return document or Table(start)


def read_configuration(path: Path) -> Table:
    return read_checked(path, CONFIGURATION) if path.is_file() else Table(Location(str(path)))


def variables_in(configuration: Table) -> dict[str, str]:
    written = configuration.table("env").table("variables")
    return {name: "" if value is None else as_written(value) for name, value in written.items()}


def settings_for(test: Path, session: Session) -> Settings:
    def nearest() -> Path | None:
        return next(filter(Path.is_dir, (folder / ".bfan" for folder in test.parents)), None)

    project = (
        own
        if (own := test / ".bfan").is_dir()
        else session.shared((__name__, test.parent), nearest)
    )
    suite = test.suffix[1:]
    return session.shared((__name__, project, suite), lambda: _settings(project, suite, session))


def _settings(project: Path | None, suite: str, session: Session) -> Settings:
    home = Path.home() / ".bfan"
    inherited = {
        name[5:]: value for name, value in session.environment.items() if name.startswith("BFAN_")
    }
    given = _assignments(session.option("env", ()))
    passed_in = inherited | given
    own = [
        read_configuration(path / "config.yaml")
        for path in ((project / "suites" / suite, project) if project else ())
    ]
    variables: dict[str, str] = {}
    for layer in (
        *map(variables_in, own),
        inherited,
        *(
            variables_in(read_configuration(path / "config.yaml"))
            for path in (home, home / "suites" / suite)
        ),
        {"IMAGE": image} if (image := session.option("image")) else {},
        given,
    ):
        variables |= layer
    base = passed_in.get("BASE", "None")
    template = {
        "base": base,
        "dist": base,
        "libbase": passed_in.get("LIBBASE", base),
        "arch": session.option("arch", ""),
        "suite": suite,
        "configPath": str(project or home),
    }
    prefixes = (own or [read_configuration(home / "suites" / suite / "config.yaml")])[0].get(
        "prefix"
    )
    folders = [
        str(path)
        for root in filter(None, (project, home))
        for path in (root / "suites" / suite, root)
    ]
    return Settings(variables, template, tuple(prefixes or ()), passed_in, tuple(folders))


def _assignments(flags: list[str]) -> dict[str, str]:
    values = {}
    for item in (item for flag in flags for item in flag.split(",")):
        name, equals, value = item.partition("=")
        if not equals or not name.strip():
            raise SymtestError(f"--env takes NAME=VALUE, not {item!r}")
        values[name.strip()] = value.strip()
    return values
