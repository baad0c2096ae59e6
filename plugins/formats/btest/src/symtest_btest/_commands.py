"""From a command line as written to a program, its arguments and its environment.

With no shell: `FILE | COMMAND` if there is exactly one bar; `${NAME}`; a split at each space
outside double quotes; the search for the program; then `$NAME` in each argument.
"""

import glob
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import symtest_flags as flags
from symtest import Context, Spelling, SymtestError
from symtest_processes import Launch
from symtest_steps import Dialogue, Invocation
from symtest_system import programs

from ._settings import BARE, Settings, callers_variables, read_configuration, variables_in
from ._transcripts import decoded
from ._variables import Variables

LINE = Spelling(r"\$\$\{([^{}.]+\.[^{}]+)\}|\$\{([^{}]+)\}")
"""`${NAME}`. As in bfan a dollar before it is text, but `$${FIXTURE.KEY}` is not filled in."""
_SYSTEM_PATH = os.pathsep.join(["/bin", "/usr/bin"])
_FIRST_INPUT_SECONDS = 0.1
_INPUT_GAP_SECONDS = 0.2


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


class Line(NamedTuple):
    """The lookup for one command line, which is the only word of its call."""

    written: str
    shell: bool = False
    before_bar: str | None = None
    after_bar: str = ""

    @classmethod
    def parse(cls, line: str, *, shell: bool = False) -> "Line":
        if line.count("|") != 1:
            return cls(line, shell)
        name, _, rest = line.partition("|")
        return cls(line, shell, name.strip(), LINE.mark(rest))

    def variables_read(self) -> list[str]:
        return BARE.names(self.written)

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        return self.with_own_variables(launch.argv[0], context)[0]

    def with_own_variables(self, line: str, context: Context) -> tuple[Invocation, dict[str, str]]:
        """Also gives the variables from the `bfan.json` beside the program."""
        if dialogue := self._dialogue(context):
            line = self.after_bar
        variables = Variables.of(context).values(str(context.folder), {})
        name, *args = split(line)
        name = self._second_pass(name, variables, context)
        program, by_path = _find(name, variables, context)
        own: dict[str, str] = {}
        if program and by_path:
            home = Path(os.path.abspath(program)).parent
            written = variables_in(read_configuration(home / "bfan.json"))
            settings = Settings.of(context.case)
            own = settings.render(written, str(home.parent), context)
            variables = Variables.of(context).values(str(home.parent), own)
            name = name if programs.is_path(name) else program
        if self.shell and programs.SHELL_IS_POSIX:
            program = programs.SHELL
            argv = [program, "-c", _shell_setup(line, variables, context) + line]
        elif self.shell:
            program, argv = programs.SHELL, programs.in_shell(line)
            variables = variables | {"PATH": _joined_search_path(variables, context)}
        else:
            argv = [name, *(self._second_pass(arg, variables, context) for arg in args)]
        launch = Launch(argv, None, variables, program)
        return Invocation(launch, self.written, program is not None, dialogue), own

    def _second_pass(self, word: str, variables: Mapping[str, str], context: Context) -> str:
        """`$NAME`, also where a test variable has brought it in, as in bfan."""
        if "$" not in word:
            return word
        # One that only `--var` or a fixture has brought in is a part of that value.
        names = BARE.names(" ".join([self.written, *variables.values()]))
        known = _known(variables, context)
        return BARE.fill(word, {name: known[name] for name in names if name in known})

    def _dialogue(self, context: Context) -> Dialogue | None:
        if self.before_bar is None:
            return None
        file = context.folder / self.before_bar
        if self.shell and (not os.path.isfile(file) or programs.is_executable(file)):
            return None  # It is the shell's own pipe.
        if not os.path.isfile(file):
            raise SymtestError(
                f"the input file {self.before_bar!r} is not in result/; for a pipe, use shell"
            )
        lines = [*map(decoded, file.read_bytes().splitlines())]
        return Dialogue(lines, _FIRST_INPUT_SECONDS, _INPUT_GAP_SECONDS)


class Words(NamedTuple):
    """The lookup for a program whose words an action has split."""

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        program, _ = _find(launch.argv[0], launch.environment or {}, context)
        return Invocation(launch._replace(program=program), found=program is not None)


class Background(NamedTuple):
    number: int
    line: Line


def _known(variables: Mapping[str, str], context: Context) -> dict[str, str]:
    callers = callers_variables(context.session, flags.Settings.of(context.case))
    return {**callers, **variables, **context.case.constants}


def _shell_setup(line: str, variables: Mapping[str, str], context: Context) -> str:
    """Shell variables that give a shell the lookup and the `$NAME` values of `run`."""
    known = _known(variables, context)
    values = {
        name: known[name]
        for name in re.findall(r"\$\{?([A-Za-z_]\w*)", line)
        if known.get(name) != variables.get(name)
    }
    values["PATH"] = _joined_search_path(variables, context)
    return "".join(f"{name}={shlex.quote(value)}; " for name, value in values.items())


def _joined_search_path(variables: Mapping[str, str], context: Context) -> str:
    return os.pathsep.join(folder for folder, _ in _search_path(variables, context))


def _find(name: str, variables: Mapping[str, str], context: Context) -> tuple[str | None, bool]:
    """The program, and whether it came from a path or a prefix, not from a PATH."""
    if is_path := programs.is_path(name):
        path = programs.at(os.path.join(context.folder, name))
        if os.path.isfile(path):
            return path, True
    for folder, prefixed in _search_path(variables, context):
        path = programs.at(os.path.join(folder, name))
        if name and (prefixed or not is_path) and programs.is_executable(path):
            return path, prefixed
    return None, False


def _search_path(variables: Mapping[str, str], context: Context) -> Iterator[tuple[str, bool]]:
    settings = Settings.of(context.case)
    first = map(context.expand, flags.Settings.of(context.case).path)
    yield from ((folder, False) for folder in first)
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
