"""bfan's layered configuration, and the variables that come of it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import symtest_flags as flags
from symtest import Case, Context, Location, Session, Spelling, SymtestError
from symtest_documents import (
    Table,
    as_written,
    display,
    invalid,
    parse_json,
    parse_yaml,
    read_text,
    violations,
)
from symtest_flags import Facts, Overrides

from .schema import CONFIGURATION

BARE = Spelling(r"\$(\w+)")
"""`$NAME`, which bfan fills in after `${NAME}`."""
_MAKO_SYNTAX = r"\$\{|<%|(?m:^\s*%)"


class Settings(NamedTuple):
    """A btest's trait."""

    variables: Mapping[str, str]
    """As written, with their templates."""
    template: Mapping[str, str]
    """What `${name}` means in a value."""
    prefixes: tuple[str, ...]
    passed_in: Mapping[str, str]
    """The caller's BFAN_ variables and --env."""
    filter_folders: tuple[str, ...]

    @classmethod
    def of(cls, case: Case) -> "Settings":
        settings = case.trait(cls)
        assert settings, "only a btest has settings"
        return settings

    def variables_read(self) -> list[str]:
        """Every command gets them as its environment."""
        return list(self.variables)

    def render(self, variables: Mapping[str, str], pwd: str, context: Context) -> dict[str, str]:
        caller = flags.Settings.of(context.case).admitted(context.session.environment)
        template = {**self.template, "PWD": pwd}
        return {
            name: BARE.fill(_render(name, value, template), caller)
            for name, value in variables.items()
        }


def callers_variables(session: Session, general: flags.Settings) -> dict[str, str]:
    admitted = general.admitted(session.environment)
    return {name: value for name, value in admitted.items() if name != "PWD"}


def _render(name: str, value: str, template: Mapping[str, str]) -> str:
    """Mako is slow to import, so a value with nothing but known names does without it."""
    plain = Spelling(rf"\$\{{({'|'.join(template)})\}}")
    if not re.search(_MAKO_SYNTAX, re.sub(plain.pattern, "", value)):
        return plain.fill(value, template)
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
        raise invalid(found)
    return document or Table(start)


def read_configuration(path: Path) -> Table:
    return read_checked(path, CONFIGURATION) if path.is_file() else Table(Location(str(path)))


def variables_in(configuration: Table) -> dict[str, str]:
    written = configuration.table("env").table("variables")
    return {name: "" if value is None else as_written(value) for name, value in written.items()}


def settings_for(test: Path, session: Session, general: flags.Settings) -> "Settings":
    def nearest() -> Path | None:
        return next(filter(Path.is_dir, (folder / ".bfan" for folder in test.parents)), None)

    project = (
        own
        if (own := test / ".bfan").is_dir()
        else session.shared((__name__, test.parent), nearest)
    )
    suite = test.suffix[1:]
    key = (__name__, project, suite, general)
    return session.shared(key, lambda: _settings(project, suite, session, general))


def _settings(
    project: Path | None, suite: str, session: Session, general: flags.Settings
) -> "Settings":
    home = Path.home() / ".bfan"
    callers = general.admitted(session.environment)
    inherited = {name[5:]: value for name, value in callers.items() if name.startswith("BFAN_")}
    of_the_user = () if general.hermetic else (home, home / "suites" / suite)
    given = dict(Overrides.of(session).environment)
    passed_in = inherited | given
    own = [
        read_configuration(path / "config.yaml")
        for path in ((project / "suites" / suite, project) if project else ())
    ]
    variables: dict[str, str] = {}
    for layer in (
        *map(variables_in, own),
        inherited,
        *(variables_in(read_configuration(path / "config.yaml")) for path in of_the_user),
        {"IMAGE": image} if (image := session.option("image")) else {},
        given,
    ):
        variables |= layer
    if arch := session.option("arch", ""):
        Facts.of(session).rerun_flags.add(f"--arch={arch}")
    if image:
        Facts.of(session).rerun_flags.add(f"--image={image}")
    base = passed_in.get("BASE", "None")
    template = {
        "base": base,
        "dist": base,
        "libbase": passed_in.get("LIBBASE", base),
        "arch": arch,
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
