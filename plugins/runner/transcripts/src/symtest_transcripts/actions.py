"""A session is played first. Then each command's output is taken, and checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symtest import (
    NOTHING,
    Action,
    Baseline,
    Call,
    Context,
    Failed,
    Finished,
    Output,
    Skipped,
    Status,
)
from symtest_baselines import Embedded, expect_ending, propose
from symtest_deadlines import deadline
from symtest_processes import cannot_start
from symtest_steps import CANNOT_RUN
from symtest_steps.pairing import Pairing

from ._model import Expectation, Given, Notation, Script
from ._page import Passage
from ._session import MAX_OUTPUT_MIB, ShellSession

USUAL_SECONDS = 600
_MAX_LINES = 1_000_000
"""Of one command's output. A line takes some hundred bytes of memory, however short it is."""
_LEAST_TO_CHECK = 2
"""In seconds. A short timeout is meant for the commands."""


@dataclass
class _Played:
    session: ShellSession | None = None
    """None if there is nothing more to judge."""
    timeout: float = USUAL_SECONDS

    @classmethod
    def of(cls, context: Context) -> _Played:
        return context.state(cls, cls)

    def end(self, message: str, kind: str = "execution_error") -> Failed:
        self.session = None
        if kind == "timeout":
            return Failed(message, kind=kind, status=Status.TIMEOUT)
        return Failed(message, kind=kind, fault=True)


class Play(Action):
    def run(self, context: Context, call: Call) -> None:
        script: Script = call.request
        played, session = _Played.of(context), ShellSession(script, context)
        played.timeout = call.timeout or USUAL_SECONDS
        session.run(played.timeout)
        if session.exit_code is not None and session.exit_code == script.shell.skip_code:
            raise Skipped(f"the shell exited {session.exit_code}")
        played.session = session


class Take(Action):
    """Offers checks what one command printed."""

    def run(self, context: Context, call: Call) -> None:
        played, index = _Played.of(context), call.request
        if not (session := played.session):
            raise Finished
        part, is_stuck = session.parts[index], session.exit_code is None
        code = session.codes.get(index, session.exit_code if index == session.latest else None)
        if is_stuck and index == min(max(session.latest, 0), len(session.parts) - 1):
            self._offer(session, index, None, context)
            raise played.end(f"timed out after {played.timeout:g} s", "timeout")
        if code is None and index > session.latest:
            self._offer(session, index, None, context)
            raise played.end(
                f"the shell exited {session.exit_code} before it got here; a command above has"
                " ended it, is incomplete, or has redirected its output"
            )
        if code is None:
            context.warn("this command was passed over, or its output was redirected")
        self._offer(session, index, code or 0, context)
        if index in session.garbled:
            raise played.end(
                "the command is incomplete, as with an open here-document, or `set -v` is on"
            )
        if isinstance(part, Given) and code:
            raise played.end(f"cannot write {part.name}")

    def _offer(self, session: ShellSession, index: int, code: int | None, context: Context) -> None:
        part, printed = session.parts[index], session.files.get(index, NOTHING)
        if not isinstance(part, Given):
            context.outputs.append(Output(part, code, printed))
        elif code != 0:
            context.outputs.append(Output(f"(writing {part.name})", code, printed))


class CheckOutput(Action):
    def run(self, context: Context, call: Call) -> None:
        if not _Played.of(context).session:
            raise Finished
        expectation: Expectation = call.request
        embedded = context.case.trait(Embedded)
        passage = embedded and embedded.files[expectation.passage]
        assert isinstance(passage, Passage)
        code, path = context.output.exit_code or 0, context.observe(context.output.stdout)
        output = b"" if path is NOTHING else _within_limits(path)
        notation = expectation.notation
        in_time = deadline(
            context, call.timeout and max(call.timeout, _LEAST_TO_CHECK), "the check of the output"
        )
        if pairing := Pairing.of(context):
            from ._paired import check_in_a_pair

            with pairing.checking(), in_time:
                check_in_a_pair(pairing, passage, notation, output, context)
            return
        lines: Sequence[str] = passage.texts
        with in_time:
            if not (holds := notation.holds(lines, output, code, context)):
                lines = notation.updated(lines, output, code, context)
        if code and (holds or f"[{code}]" in map(str.strip, passage.texts)):
            expect_ending(context, code)
        elif code in CANNOT_RUN and context.case.expected_failure is not None:
            cause = f"the shell gave {code}, as for a missing program"
            raise cannot_start(context.output.command, cause)
        if not holds:
            raise _mismatch(passage, lines, notation, context)


def _within_limits(path: Path) -> bytes:
    if path.stat().st_size > MAX_OUTPUT_MIB << 20:
        raise _too_large(f"{MAX_OUTPUT_MIB} MiB")
    output = path.read_bytes()
    if output.count(b"\n") + output.count(b"\r") - output.count(b"\r\n") > _MAX_LINES:
        raise _too_large(f"{_MAX_LINES:,} lines")
    return output


def _too_large(limit: str) -> Failed:
    message = f"the output is over {limit}, the most that this check can hold"
    return Failed(f"{message}; send it to a file, and use `symtest compare`", fault=True)


def _mismatch(
    passage: Passage, lines: Sequence[str], notation: Notation, context: Context
) -> Failed:
    from symtest_comparing.diff import diff_lines

    old, new = ([f"{line}\n" for line in side] for side in (passage.texts, lines))
    diff = diff_lines(old, new, first_line=passage.line).diff
    message = ["the output differs from what is written below the command"]
    message += filter(None, [notation.hint(passage.texts)])
    if objection := notation.objection(passage.texts, lines):
        return Failed("\n".join([*message, f"no update is proposed: {objection}"]), diff=diff)
    baseline, label = Baseline(passage.spec, passage.span), str(context.location)
    proposal = propose(context, baseline, label, passage.spelling(lines))
    return Failed(
        "\n".join(message), diff=diff, proposals=[proposal._replace(digest=passage.digest)]
    )
