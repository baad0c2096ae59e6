"""What a check looks at, and what it expects."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from symtest import NOTHING, Context, Failed, Location

from ._latest import body_file, check_the_latest_output, stream_file


class Subject(Protocol):
    """A format may define its own, as a NamedTuple.

    One that may have several values also has `alternatives(context)`, which gives a subject for
    each. An operator then judges them one by one.
    """

    @property
    def name(self) -> str:
        """As a message calls it."""

    def files(self, context: Context) -> tuple[Path, ...]:
        """Its content is theirs, one after another. Raise Failed if there is none."""


class Stream(NamedTuple):
    """`stdout` or `stderr` of the latest command, or its `output`, which is the two in turn."""

    name: str = "output"
    namesake: "File | None" = None
    """If it stands for an actual file, as `@stdout` does: the file that is really called so."""

    def files(self, context: Context) -> tuple[Path, ...]:
        check_the_latest_output(context, self.name)
        if self.namesake:
            return (stream_file(self.name, context),)
        output = context.output
        if self.name != "output":
            return (output.stdout if self.name == "stdout" else output.stderr,)
        written = tuple(path for path in (output.stdout, output.stderr) if path is not NOTHING)
        return written or (NOTHING,)


class File(NamedTuple):
    """As a subject it starts where the test has moved to, and else in the working folder."""

    name: str
    start: str = ""
    """Another folder to start from."""

    def files(self, context: Context) -> tuple[Path, ...]:
        return (self.path(context.cwd or context.folder),)

    def path(self, folder: Path) -> Path:
        if self == LEFT_OUT:
            return NOTHING
        if not self.name:
            raise Failed("the name of the file is empty", fault=True)
        return folder / self.start / self.name

    @property
    def written(self) -> str:
        return self.name


LEFT_OUT = File("", os.devnull)
"""In place of a file that a comparator does not need."""


class ResponseBody(NamedTuple):
    """Of the latest HTTP response, decoded."""

    namesake: File
    name: str = "the response's body"

    def files(self, context: Context) -> tuple[Path, ...]:
        return (body_file(context),)


STAND_INS = ("@stdout", "@stderr", "@output", "@body")


def subject_named(name: str, start: str = "") -> Subject:
    """What a spec means by an actual file: a stream, a response's body, or else that file."""
    file = File(name, start)
    if name not in STAND_INS:
        return file
    return ResponseBody(file) if name == "@body" else Stream(name.removeprefix("@"), file)


def namesake_of(subject: Subject) -> File | None:
    """For `@stdout` and its kin, the file that is really called so; for any other subject, None."""
    return subject.namesake if isinstance(subject, Stream | ResponseBody) else None


class Text(NamedTuple):
    """Written in the spec itself."""

    text: str

    @property
    def written(self) -> str:
        return self.text


class Outputs(NamedTuple):
    """A case's trait: the absolute paths of the files or folders that it writes afresh."""

    listed_at: Mapping[str, Location]
    are_removed: bool = True
    """False if what an earlier run left in them may be taken for this one's."""
