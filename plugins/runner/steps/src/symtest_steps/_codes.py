"""How a format wants a number checked: an exit code, a status or a count."""

from typing import NamedTuple, Protocol

from symtest import Call, Context, Location

from ._latest import check_the_latest_output


class Code(Protocol):
    """A format may define its own, as a NamedTuple."""

    @property
    def name(self) -> str:
        """As a message calls it."""

    def read(self, context: Context) -> int | None: ...

    def explain(self, context: Context) -> None:
        """Called when the check fails: attach whatever helps."""


class ExitCode(NamedTuple):
    """Of the latest command. Death by signal N is -N."""

    name: str = "exit code"

    def read(self, context: Context) -> int | None:
        check_the_latest_output(context)
        return context.output.exit_code

    def explain(self, context: Context) -> None:
        """Reports show the command's output anyway."""


class CodeCheck(NamedTuple):
    subject: Code = ExitCode()
    negated: bool = False
    implied: bool = False
    """No line asks for it. It judges the call above, unless that failed or gave no exit code."""
    only_warns: bool = False


def check_code(
    wanted: str,
    place: Location,
    how: CodeCheck | None = None,
    *,
    kind: str = "return_code",
    text: str = "",
) -> Call:
    """A call that compares a number with the one that is wanted."""
    return Call("steps.code", place, (wanted,), {}, text, kind, None, (), how or CodeCheck())


def must_exit_with(code: int, place: Location) -> Call:
    """To follow a command or an action whose exit code no line checks."""
    return check_code(str(code), place, CodeCheck(implied=True))


def warn_of_exit_code(place: Location) -> Call:
    """Like `must_exit_with(0)`, but another code is only a warning."""
    return check_code("0", place, CodeCheck(implied=True, only_warns=True), kind="")
