"""The latest command's output, and `@stdout` and its kin, which stand for an actual file."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from symtest import NOTHING, Context, Failed, Output, Status


class _SilentLine(NamedTuple):
    name: str
    cure: str
    below: Output | None


class _Notes:
    """What a test knows of its outputs."""

    def __init__(self) -> None:
        self.summaries: set[Output] = set()
        self.of_terminals: set[Output] = set()
        self.silent_line: _SilentLine | None = None

    @classmethod
    def of(cls, context: Context) -> "_Notes":
        return context.state(cls, cls)

    def latest(self, context: Context) -> Output | None:
        for output in reversed(context.outputs):
            # Hashing an output is slow, and most tests have no summary.
            if not self.summaries or output not in self.summaries:
                return output
        return None


def add_summary(output: Output, context: Context) -> None:
    """Offer checks an output that sums up several commands. `@stdout` stays the latest one's."""
    context.outputs.append(output)
    _Notes.of(context).summaries.add(output)


def add_terminal_output(output: Output, context: Context) -> None:
    """Offer checks an output that has no stderr of its own."""
    context.outputs.append(output)
    _Notes.of(context).of_terminals.add(output)


def note_silent_line(name: str, cure: str, context: Context) -> None:
    """For a line that gives checks no output, although a reader may think so."""
    notes = _Notes.of(context)
    notes.silent_line = _SilentLine(name, cure, notes.latest(context))


def check_the_latest_output(context: Context, stream: str = "") -> None:
    """For a check of the latest exit code, or of that stream."""
    notes = _Notes.of(context)
    if (latest := notes.latest(context)) is None:
        return
    if (line := notes.silent_line) and line.below is latest:
        context.warn(f"this sees an earlier command, not the {line.name} above it; {line.cure}")
    if stream == "stderr" and latest in notes.of_terminals:
        raise _unjudged(
            "a terminal has one stream, so there is no stderr to check;"
            " check the output, or run the program with 'job'"
        )


def stream_file(name: str, context: Context) -> Path:
    """That stream of the latest command, as one real file even if it is empty."""
    output = _latest_output(name, context)
    streams = {"stdout": [output.stdout], "stderr": [output.stderr]}
    parts = streams.get(name, [output.stdout, output.stderr])
    written = [path for path in parts if path is not NOTHING]
    return written[0] if len(written) == 1 else joined(written, context)


def joined(parts: Iterable[Path], context: Context) -> Path:
    """A scratch file that holds these files, one after another."""
    with open(whole := context.new_path(), "wb") as file:
        for path in parts:
            with open(path, "rb") as part:
                shutil.copyfileobj(part, file)
    return whole


def body_file(context: Context) -> Path:
    from symtest_http import latest_response

    content = latest_response(context).payload.text()
    (path := context.new_path()).write_bytes(content)
    return path


def _latest_output(stream: str, context: Context) -> Output:
    from ._commands import Command  # It imports the subjects, which import this module.

    if (latest := _Notes.of(context).latest(context)) is None:
        raise _unjudged(f"@{stream} needs a command before it")
    makers = [outcome.call for outcome in context.outcomes if outcome.output]
    command = makers[-1].request if makers else None
    if stream != "output" and isinstance(command, Command) and command.one_stream:
        raise _unjudged(
            f"the command's two streams were kept as one; write @{stream} out, with no variable"
        )
    return latest


def _unjudged(message: str) -> Failed:
    return Failed(message, status=Status.ERROR, fault=True)
