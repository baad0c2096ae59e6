"""A case file's commands and checks, as the shared steps."""

import symtest_steps as steps
from symtest import Call, Location
from symtest_steps import Check, CodeCheck, Command, ExitCode, File, Programs, Reading, Text
from symtest_steps.shell import InShell
from symtest_system import programs

from ._lookup import InWorkspace

_LOOKUP = InWorkspace()
PROGRAMS = Programs(_LOOKUP)
_RETURN_CODE = CodeCheck(ExitCode("return code"))
_OUTPUT = Reading(any_line_end=True, errors="replace", encoding=programs.OUTPUT_ENCODING)


def command(
    words: tuple[str, ...],
    written: tuple[str, ...],
    place: Location,
    timeout: float | None,
    stdin: File | Text | None = None,
) -> Call:
    how = Command(stdin, lookup=_LOOKUP, written=written, stdin_end="")
    return steps.run(words, place, how, text=" ".join(written), timeout=timeout)


def shell(line: str, place: Location, timeout: float | None, stdin: File | Text | None) -> Call:
    how = Command(stdin, lookup=InShell(), stdin_end="")
    return steps.run((line,), place, how, text=line, timeout=timeout)


def return_code(code: str, place: Location) -> Call:
    return steps.check_code(code, place, _RETURN_CODE)


def output_contains(needle: str, place: Location, *, negated: bool = False) -> Call:
    how = Check("contains", Text(needle), negated=negated, reading=_OUTPUT, empty_is_anywhere=True)
    return steps.check(how, place, kind="output_not_contains" if negated else "output_contains")


def output_matches(
    pattern: str, place: Location, timeout: float | None = None, *, negated: bool = False
) -> Call:
    how = Check("matches", Text(pattern), negated=negated, reading=_OUTPUT)
    kind = "output_not_matches" if negated else "output_matches"
    return steps.check(how, place, kind=kind, timeout=timeout)
