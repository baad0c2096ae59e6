"""cram's options, from `.cramrc`, then the variable CRAM, then symtest.yaml."""

import shlex
from argparse import ArgumentError, ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from symtest import Location, Session, SymtestError, unknown
from symtest_documents import display, read_text
from symtest_project.sections import Section

from .schema import MOST_INDENT, SCHEMA

_HONOURED = ("shell", "shell-opts", "indent", "preserve-env")
_OF_REPORTING = (
    "quiet",
    "verbose",
    "interactive",
    "debug",
    "yes",
    "no",
    "keep-tmpdir",
    "xunit-file",
)
_SWITCH = {"1": True, "yes": True, "true": True, "on": True}
_SWITCH |= {"0": False, "no": False, "false": False, "off": False}


@dataclass(frozen=True)
class Options:
    section: Section
    is_configured: bool
    """There is a `.cramrc`, or `cram` in symtest.yaml."""
    shell: str = "/bin/sh"
    shell_options: tuple[str, ...] = ()
    indent: int = 2
    preserve_env: bool = False


def options_for(folder: Path, session: Session) -> Options:
    return session.shared((__name__, folder), lambda: _read(folder, session))


def _read(folder: Path, session: Session) -> Options:
    section, file = Section.of("cram", SCHEMA, folder, session), _cramrc(folder, session)
    options = Options(section, section.is_given or bool(file))
    if file:
        given = session.shared((__name__, file), lambda: _in_file(file, session))
        options = _amended(options, given, file.parent, Location(display(file)))
    if flags := session.environment.get("CRAM"):
        place = Location("the variable CRAM")
        options = _amended(options, _in_flags(flags, place), session.workspace, place)
    if "shell" in (table := section.table):
        shell, *more = section.argv(table, "shell")
        options = replace(options, shell=shell, shell_options=tuple(more) or options.shell_options)
    return replace(options, indent=table.get("indent", options.indent))


def _cramrc(folder: Path, session: Session) -> Path | None:
    """cram reads the one where it is started, which may be any folder down to the test's."""
    if named := session.environment.get("CRAMRC"):
        candidates = [session.workspace / named]
    else:
        within = (each for each in folder.parents if each.is_relative_to(session.workspace))
        candidates = [each / ".cramrc" for each in (folder, *within, session.workspace)]
    return next(filter(Path.is_file, candidates), None)


def _in_file(file: Path, session: Session) -> dict[str, str]:
    import configparser

    parser, name = configparser.ConfigParser(interpolation=None), display(file)
    try:
        parser.read_string(read_text(file), name)
    except configparser.Error as error:
        line = getattr(error, "lineno", 0) or getattr(error, "errors", [(0,)])[0][0]
        raise SymtestError(error.message.splitlines()[0], Location(name, line)) from None
    if not parser.has_section("cram"):
        session.warn("this has no [cram] section, so nothing in it is read", Location(name))
        return {}
    given = {key.replace("_", "-"): value for key, value in parser.items("cram")}
    for key in sorted(given.keys() - {*_HONOURED, *_OF_REPORTING}):
        session.warn(unknown("option", key, _HONOURED), Location(name))
    return given


def _in_flags(flags: str, place: Location) -> dict[str, str]:
    parser = ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    for name in ("shell", "shell-opts", "indent"):
        parser.add_argument(f"--{name}", dest=name)
    parser.add_argument(
        "-E", "--preserve-env", dest="preserve-env", action="store_const", const="1"
    )
    try:
        given = vars(parser.parse_known_args(shlex.split(flags))[0])
    except (ArgumentError, ValueError) as error:
        raise SymtestError(str(error), place) from None
    return {name: value for name, value in given.items() if value is not None}


def _amended(options: Options, given: Mapping[str, str], start: Path, place: Location) -> Options:
    if shell := given.get("shell"):
        options = replace(options, shell=str(start / shell) if "/" in shell else shell)
    if "shell-opts" in given:
        try:
            options = replace(options, shell_options=tuple(shlex.split(given["shell-opts"])))
        except ValueError as error:
            raise SymtestError(f"shell-opts: {error}", place) from None
    if (indent := given.get("indent")) is not None:
        if not indent.isdecimal() or len(indent) > 3 or int(indent) > MOST_INDENT:
            message = f"indent takes a whole number up to {MOST_INDENT}, not {indent!r}"
            raise SymtestError(message, place)
        options = replace(options, indent=int(indent))
    if (switch := given.get("preserve-env")) is not None:
        if switch.lower() not in _SWITCH:
            raise SymtestError(f"preserve-env takes true or false, not {switch!r}", place)
        options = replace(options, preserve_env=_SWITCH[switch.lower()])
    return options
