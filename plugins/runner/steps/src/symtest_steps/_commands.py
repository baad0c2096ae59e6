"""How a format wants a command run."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from symtest import Call, Context, Location, Output
from symtest_processes import Launch
from symtest_system import programs

from ._subjects import File, Text

NOT_FOUND = -127
"""The exit code of a program that a lookup does not find."""
CANNOT_RUN = programs.CANNOT_RUN
"""The exit codes of a shell that cannot start a program."""


class Dialogue(NamedTuple):
    """Input that is typed a line at a time, and closed after the last."""

    lines: Sequence[str]
    first_seconds: float
    gap_seconds: float

    def due(self, index: int) -> float:
        """Seconds from the command's start to that line."""
        return self.first_seconds + index * self.gap_seconds


class Invocation(NamedTuple):
    """A command as its format has resolved it."""

    launch: Launch
    shown: str | None = None
    """How reports show it, if not as its arguments."""
    found: bool = True
    """False if there is no such program."""
    dialogue: Dialogue | None = None


class Lookup(Protocol):
    """A format's own way from the words of a command to a program and its arguments."""

    def resolve(self, launch: Launch, context: Context) -> Invocation: ...


class Programs(NamedTuple):
    """A case's trait: its format's lookup for a program whose words an action has split."""

    lookup: Lookup


class Recording(Protocol):
    def hear(self, stream: int, data: bytes, arrival: float) -> None:
        """Called from another thread; see `symtest_processes.OnOutput`."""

    def close(self, output: Output, typed: Dialogue | None, begun: float) -> None:
        """The command has ended, having been sent that much."""


class Transcript(Protocol):
    """A format's own record of each command."""

    def open(self, invocation: Invocation, context: Context) -> Recording: ...


class Input(NamedTuple):
    """The request of a plugin's action that is given a `stdin`."""

    stdin: File | Text
    stdin_end: str = "\n"
    """What follows a text."""


class Command(NamedTuple):
    stdin: File | Text | None = None
    one_stream: bool = False
    """stderr goes to stdout, in the order of writing."""
    lookup: Lookup | None = None
    """By default the first word is a program on the test's PATH."""
    missing_program: Literal["error", "failure", "exit code"] = "error"
    """What comes of a program that the lookup does not find."""
    transcript: Transcript | None = None
    written: tuple[str, ...] = ()
    """The spec's own strings, if they were split to make the words."""
    stdin_end: str = "\n"
    """What follows a text."""


def run(
    words: Iterable[str],
    place: Location,
    command: Command | None = None,
    *,
    text: str,
    timeout: float | None = None,
) -> Call:
    """A call that runs a command. `text` is the command as its author wrote it."""
    return Call("steps.run", place, tuple(words), {}, text, "", timeout, (), command or Command())


def shell_operator_warning(unquoted: Iterable[str], quote: str) -> str | None:
    """For the words of a command that no shell will read."""
    words = list(unquoted)
    for word in words:
        if word == ";" and any(each.startswith("-exec") for each in words):
            continue  # It ends the command that `find` runs.
        if word in ("&&", "||", "|", ";", "&", "<", "<<") or re.match(r"[12&]?>(?!=)", word):
            return (
                f"no shell runs this, so the program gets {word} as an argument;"
                f" use sh -c, or write {quote}{word}{quote} if that is meant"
            )
    return None
