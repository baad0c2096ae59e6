"""What a transcript is made of, and the calls that it becomes."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from symtest import Baseline, Call, Context, Location, Step, SymtestError
from symtest_baselines import Embedded

from ._page import Passage

_OPEN_END = re.compile(r"(\||&&)\s*$|\\$")
_QUOTED = re.compile(r""" \\. | '[^']*' | "(?: \\. | [^"\\] )*" """, re.VERBOSE)
_COMMENT = re.compile(r"(^|\s)#")


class Notation(Protocol):
    """How a format writes down a command's output, and then its exit code as `[N]`.

    Make it a NamedTuple.
    """

    def holds(self, written: Sequence[str], output: bytes, code: int, context: Context) -> bool: ...

    def updated(
        self, written: Sequence[str], output: bytes, code: int, context: Context
    ) -> list[str]:
        """Lines that would hold, with as many of the written ones as still do."""

    def objection(self, written: Sequence[str], lines: Sequence[str]) -> str | None:
        """Why an update must not put these lines in place of the written ones."""

    def hint(self, written: Sequence[str]) -> str | None:
        """What may be amiss with lines that did not hold."""


class Typed(NamedTuple):
    command: str
    place: Location
    output: Passage
    notation: Notation


class Given(NamedTuple):
    """A file that is written, from the shell's current folder, when the session gets to it."""

    name: str
    place: Location
    content: bytes


class Shell(NamedTuple):
    argv: tuple[str, ...]
    stdin_is_a_pipe: bool = False
    """It is empty either way. Some programs read a pipe, but not a device."""
    keeps_exit_code: bool = False
    """`$?` is that of the command above, and not 0."""
    skip_code: int | None = None
    """The test is skipped if the shell ends with this."""


class Script(NamedTuple):
    """The request of `transcript.play`."""

    shell: Shell
    parts: tuple[str | Given, ...]


class Expectation(NamedTuple):
    """The request of `transcript.check`."""

    passage: str
    """Its name in the case's `Embedded`, which is renewed after an update."""
    notation: Notation
    masks: str = "wildcards"
    """For `symtest_steps.compare.Masked`."""


class Transcript(NamedTuple):
    """Give its case `keep_going`, since the shell does go on after a failure."""

    step: Step
    passages: Embedded


def ends_open(command: str) -> bool:
    """Whether a shell would take the next line as more of it, for its last `|`, `&&` or `\\`."""
    line = _QUOTED.sub("x", command.rpartition("\n")[2])
    return bool(_OPEN_END.search(line)) and not _COMMENT.search(line)


def transcript(shell: Shell, entries: Sequence[Typed | Given], place: Location) -> Transcript:
    calls, passages = [], {}
    for index, entry in enumerate(entries):
        if isinstance(entry, Given):
            calls.append(Call("transcript.take", entry.place, request=index))
            continue
        if "\0" in entry.command:
            raise SymtestError("a command cannot hold a NUL byte", entry.place)
        passages[name := f"output {index + 1}"] = entry.output
        check = Call(
            "transcript.check",
            entry.place,
            check="output",
            baselines=(Baseline(entry.output.spec, entry.output.span),),
            request=Expectation(name, entry.notation),
        )
        calls += Call("transcript.take", entry.place, text=entry.command, request=index), check
    parts = tuple(each.command if isinstance(each, Typed) else each for each in entries)
    play = Call("transcript.play", place, request=Script(shell, parts))
    return Transcript(Step("session", (play, *calls)), Embedded(passages))
