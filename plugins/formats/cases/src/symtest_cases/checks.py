"""The keys of `expected` that inspect a command."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from symtest import NOTHING, Action, Call, Context, Failed, SymtestError

_CHUNK = 1 << 20
MAX_REGEX_BYTES = 2**30


def _text(context: Context) -> Iterator[str]:
    """stdout, then stderr, with every kind of line end as LF."""
    for path in map(context.observe, (context.output.stdout, context.output.stderr)):
        if path is not NOTHING:
            with open(path, encoding="utf-8", errors="replace") as file:
                while chunk := file.read(_CHUNK):
                    yield chunk


class ReturnCode(Action):
    def run(self, context: Context, call: Call) -> None:
        code = context.output.exit_code
        if code is None or (code := context.observe(code)) != int(call.args[0]):
            raise Failed(f"return code is {code}, expected {call.args[0]}")


class OutputContains(Action):
    def run(self, context: Context, call: Call) -> None:
        needle = context.expand(call.args[0])
        overlap = last = ""
        for chunk in _text(context):
            if needle in (window := overlap + chunk):
                return
            overlap, last = (
                window[max(len(window) - len(needle) + 1, 0) :],
                (last[-20_000:] + chunk[-20_000:]),
            )
        if needle:
            raise Failed(f"output does not contain {needle!r}", diff=_nearest(needle, last))


class OutputMatches(Action):
    def run(self, context: Context, call: Call) -> None:
        output = context.output
        if os.path.getsize(output.stdout) + os.path.getsize(output.stderr) > MAX_REGEX_BYTES:
            raise SymtestError("a regex can search at most 1 GiB of output; use output_contains")
        if not re.search(call.args[0], "".join(_text(context))):
            raise Failed(f"output does not match the regex {call.args[0]}")


def _nearest(needle: str, text: str) -> str:
    """A diff of the needle against the lines most like it, near the end of the output."""
    import difflib

    wanted, lines = needle.split("\n"), [line[:500] for line in text.split("\n")[-300:]]
    runs = {"\n".join(lines[start : start + len(wanted)]) for start in range(len(lines))}
    if len(needle) > 2000 or not (close := difflib.get_close_matches(needle, sorted(runs), 1, 0.5)):
        return ""
    rows = ["--- expected", "+++ the closest output"]
    return "\n".join(
        [*rows, *(f"-{line}" for line in wanted), *(f"+{line}" for line in close[0].split("\n"))]
    )
