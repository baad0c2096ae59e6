"""From a command line as written to a program, its arguments and its environment.

With no shell: `FILE | COMMAND` if there is exactly one bar; `${NAME}`; a split at each space
outside double quotes; the search for the program; then `$NAME` in each argument.
"""

from __future__ import annotations

import glob
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Context, SymtestError

from ._settings import Settings, read_configuration, substitute, variables_in

_SYSTEM_PATH = "/bin:/usr/bin"


class Command(NamedTuple):
    argv: list[str]
    program: str | None
    """None if it was not found."""
    environment: dict[str, str]
    own_variables: Mapping[str, str]
    """From the `bfan.json` beside the program."""
    stdin: Path | None = None


def split(line: str) -> list[str]:
    words, quoted = [""], False
    for piece in re.split(r'([" ])', line.strip()):
        if piece == '"':
            quoted = not quoted
        elif piece == " " and not quoted:
            words.append("")
        else:
            words[-1] += piece
    return words


def lingering(context: Context) -> list[Mapping[str, str]]:
    """The `bfan.json` variables of each background program so far."""
    return context.state(__name__, list)


def environment_of(context: Context, pwd: str, own: Mapping[str, str]) -> dict[str, str]:
    settings: Settings = context.case.details["settings_of_bfan"]
    variables = settings.render(settings.variables, pwd, context.session.environment)
    for extra in (own, *lingering(context)):
        variables |= {
            name: f"{variables[name]}:{value}" if name in variables else value
            for name, value in extra.items()
        }
    return variables | context.environment


def fill(line: str, variables: Mapping[str, str], context: Context) -> str:
    known = {**variables, **context.variables}
    return re.sub(r"\$\{([^{}]+)\}", lambda match: known.get(match[1], match[0]), line)


def caller_and(variables: Mapping[str, str], context: Context) -> dict[str, str]:
    return {name: value for name, value in context.session.environment.items() if name != "PWD"} | {
        **variables
    }


def prepare(line: str, context: Context, *, shell: bool = False) -> Command:
    stdin = None
    if line.count("|") == 1:
        name, _, rest = line.partition("|")
        file = context.folder / name.strip()
        if not shell or (os.path.isfile(file) and not os.access(file, os.X_OK)):
            if not os.path.isfile(file):
                raise SymtestError(
                    f"the input file {name.strip()!r} is not in result/; for a pipe, use shell"
                )
            stdin, line = file, rest
    variables = environment_of(context, str(context.folder), {})
    argv = split(line := fill(line, variables, context))
    argv[0] = substitute(argv[0], caller_and(variables, context))
    program, by_path = _find(argv[0], variables, context)
    own: dict[str, str] = {}
    if program and by_path:
        settings: Settings = context.case.details["settings_of_bfan"]
        home = Path(os.path.abspath(program)).parent
        own = settings.render(
            variables_in(read_configuration(home / "bfan.json")),
            str(home.parent),
            context.session.environment,
        )
        variables = environment_of(context, str(home.parent), own)
    if shell:
        return Command(
            ["/bin/sh", "-c", _shell_setup(line, variables, context) + line],
            "/bin/sh",
            variables,
            own,
            stdin,
        )
    known = caller_and(variables, context)
    first = program if program and by_path and "/" not in argv[0] else argv[0]
    return Command(
        [first, *(substitute(word, known) for word in argv[1:])], program, variables, own, stdin
    )


def _shell_setup(line: str, variables: Mapping[str, str], context: Context) -> str:
    """Shell variables that give a shell the lookup and the `$NAME` values of `run`."""
    caller = caller_and({}, context)
    values = {
        name: caller[name]
        for name in re.findall(r"\$\{?([A-Za-z_]\w*)", line)
        if name in caller and name not in variables
    }
    values["PATH"] = os.pathsep.join(folder for folder, _ in _search_path(variables, context))
    return "".join(f"{name}={shlex.quote(value)}; " for name, value in values.items())


def _find(name: str, variables: Mapping[str, str], context: Context) -> tuple[str | None, bool]:
    """The program, and whether it came from a path or a prefix, not from a PATH."""
    if "/" in name:
        path = os.path.join(context.folder, name)
        if os.path.isfile(path):
            return path, True
    for folder, prefixed in _search_path(variables, context):
        if (
            name
            and (prefixed or "/" not in name)
            and (found := shutil.which(os.path.join(folder, name)))
        ):
            return found, prefixed
    return None, False


def _search_path(variables: Mapping[str, str], context: Context) -> Iterator[tuple[str, bool]]:
    settings: Settings = context.case.details["settings_of_bfan"]
    base = os.path.join(context.session.workspace, settings.passed_in.get("BASE", "/"))
    for prefix in settings.prefixes:
        entry = prefix.replace("${arch}", settings.template["arch"])
        if "${version}" in entry:
            yield from ((folder, True) for folder in _versions(os.path.join(base, entry)))
        else:
            yield from ((os.path.join(root, entry), True) for root in (context.folder, base))
    for path in (
        variables.get("PATH", _SYSTEM_PATH),
        ".",
        context.session.environment.get("PATH", ""),
    ):
        yield from (
            (os.path.normpath(context.folder / entry), False) for entry in path.split(os.pathsep)
        )


def _versions(pattern: str) -> list[str]:
    """The folders that fit, highest version first."""
    parts = os.path.normpath(pattern).split("${version}")
    exact = re.compile(r"(\d+(?:\.\d+)*)".join(map(re.escape, parts)))
    matches = filter(None, map(exact.fullmatch, glob.glob("*".join(map(glob.escape, parts)))))
    return [
        match[0]
        for match in sorted(matches, key=lambda m: [*map(int, m[1].split("."))], reverse=True)
    ]
