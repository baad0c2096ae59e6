"""What a check looks at, and what it expects."""

from pathlib import Path
from typing import NamedTuple, Protocol

from symtest import NOTHING, Context


class Subject(Protocol):
    """A format may define its own, as a NamedTuple."""

    @property
    def name(self) -> str:
        """As a message calls it."""

    def files(self, context: Context) -> tuple[Path, ...]:
        """Its content is theirs, one after another. Raise Failed if there is none."""


class Stream(NamedTuple):
    """`stdout` or `stderr` of the latest command, or its `output`, which is the two in turn."""

    name: str = "output"

    def files(self, context: Context) -> tuple[Path, ...]:
        output = context.output
        if self.name != "output":
            return (output.stdout if self.name == "stdout" else output.stderr,)
        written = tuple(path for path in (output.stdout, output.stderr) if path is not NOTHING)
        return written or (NOTHING,)


class File(NamedTuple):
    """As a subject it starts where the test has moved to, and else in the working folder."""

    name: str
    """Empty if the spec leaves it out, as it may for some comparators."""
    start: str = ""
    """Another folder to start from."""

    def files(self, context: Context) -> tuple[Path, ...]:
        return (self.path(context.cwd or context.folder),)

    def path(self, folder: Path) -> Path:
        return folder / self.start / self.name if self.name else NOTHING


class Text(NamedTuple):
    """Written in the spec itself."""

    text: str
