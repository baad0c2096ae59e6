"""A case file's commands and checks, as the shared steps."""

import symtest_steps as steps
from symtest import Call, Location
from symtest_steps import Check, CodeCheck, Command, ExitCode, Reading, Text

from ._lookup import InWorkspace

_LOOKUP = InWorkspace()
_RETURN_CODE = CodeCheck(ExitCode("return code"))
_OUTPUT = Reading(any_line_end=True, errors="replace")


def command(
    words: tuple[str, ...], written: tuple[str, ...], place: Location, timeout: float | None
) -> Call:
    how = Command(lookup=_LOOKUP, written=written)
    return steps.run(words, place, how, text=" ".join(written), timeout=timeout)


def return_code(code: str, place: Location) -> Call:
    return steps.check_code(code, place, _RETURN_CODE)


def output_contains(needle: str, place: Location) -> Call:
    how = Check("contains", Text(needle), reading=_OUTPUT, empty_is_anywhere=True)
    return steps.check(how, place, kind="output_contains")


def output_matches(pattern: str, place: Location, timeout: float | None = None) -> Call:
    how = Check("matches", Text(pattern), reading=_OUTPUT)
    return steps.check(how, place, kind="output_matches", timeout=timeout)
