"""`@stdout`, `@stderr`, `@output` and `@body`, which stand for an actual file."""

import shutil
from pathlib import Path

from symtest import NOTHING, Context, Failed, Output, Status

from ._commands import Command


def add_summary(output: Output, context: Context) -> None:
    """Offer checks an output that sums up several commands. `@stdout` stays the latest one's."""
    context.outputs.append(output)
    context.state(__name__, set[Output]).add(output)


def stream_file(name: str, context: Context) -> Path:
    """That stream of the latest command, as one real file even if it is empty."""
    output = _latest_output(name, context)
    streams = {"stdout": [output.stdout], "stderr": [output.stderr]}
    parts = streams.get(name, [output.stdout, output.stderr])
    written = [path for path in parts if path is not NOTHING]
    if len(written) == 1:
        return written[0]
    with open(joined := context.new_path(), "wb") as file:
        for path in written:
            with open(path, "rb") as part:
                shutil.copyfileobj(part, file)
    return joined


def body_file(context: Context) -> Path:
    from symtest_http import latest_response

    content = latest_response(context).payload.text()
    (path := context.new_path()).write_bytes(content)
    return path


def _latest_output(stream: str, context: Context) -> Output:
    summaries: set[Output] = context.state(__name__, set)
    if not (outputs := [each for each in context.outputs if each not in summaries]):
        raise _unjudged(f"@{stream} needs a command before it")
    makers = [outcome.call for outcome in context.outcomes if outcome.output]
    command = makers[-1].request if makers else None
    if stream != "output" and isinstance(command, Command) and command.one_stream:
        raise _unjudged(
            f"the command's two streams were kept as one; write @{stream} out, with no variable"
        )
    return outputs[-1]


def _unjudged(message: str) -> Failed:
    return Failed(message, status=Status.ERROR, fault=True)
