"""Commands, polls, and actions from other plugins."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from pathlib import Path

from symtest import NOTHING, Action, Call, Context, Failed, Status
from symtest_documents import duration
from symtest_processes import Launch, run

from . import _queries, _updates
from ._state import State, read
from .archive import encode
from .words import Operand

_POLL_SECONDS = 0.1


class Exec(Action):
    def run(self, context: Context, call: Call) -> None:
        state = State.of(context)
        launch = Launch(
            [*map(state.expand, call.args)],
            state.cwd,
            stdin=_input(call.options.get("stdin"), state),
            one_stream=not call.options.get("two_pipes"),
        )
        run(context, launch, call.timeout)
        _mind_exit_code(context, call)


def _input(operand: Operand | None, state: State) -> Path:
    if operand is None:
        return NOTHING
    text = state.expand(operand.template)
    if not operand.is_file:
        (path := state.context.new_path()).write_bytes(encode(f"{text}\n"))
    elif not (path := state.context.folder / text).is_file():
        raise Failed(f"there is no file {text} for stdin")
    return path


def _mind_exit_code(context: Context, call: Call) -> None:
    if call.options.get("checked"):
        return
    code = context.output.exit_code or 0
    if call.options.get("must_pass") and (code := context.observe(code)):
        raise Failed(f"exit code is {code}, and this command must pass", kind="return_code")
    if code:
        context.warn(f"exit code {code} is not checked")


class Wait(Action):
    def asserts(self, call: Call) -> bool:
        return True

    def run(self, context: Context, call: Call) -> None:
        state, noun = State.of(context), call.options["noun"]
        limit, mode, kind, name = map(state.expand, call.args)
        launch = Launch(
            [state.expand(arg, id=name) for arg in noun.argv], state.cwd, one_stream=True
        )
        pattern = context.expand(noun.until if mode == "for" else noun.exists).replace(
            "${id}", re.escape(name)
        )
        deadline, known = time.monotonic() + duration(limit), len(context.outputs)
        while True:
            output = run(context, launch, call.timeout)
            found = _queries.search(pattern, read(output.stdout, "the output").strip()) is not None
            if found and mode == "unless":
                raise Failed(f"{kind} {name} exists: the output matches {pattern}")
            left = deadline - time.monotonic()
            if not found and left <= 0 and mode == "for":
                raise Failed(
                    f"waited {limit} for {kind} {name}: no output matches {pattern}",
                    status=Status.TIMEOUT,
                )
            del context.outputs[known:]
            if found or left <= 0:
                return
            context.session.sleep(min(_POLL_SECONDS, left))


class CallPlugin(Action):
    def run(self, context: Context, call: Call) -> None:
        state, known = State.of(context), len(context.outputs)
        inner = replace(
            call,
            action=call.options["action_name"],
            args=tuple(map(state.expand, call.args)),
            options={},
        )
        try:
            context.perform(inner)
        except Failed as failed:
            failed.failure = _updates.redirected(failed.failure, state)
            raise
        if len(context.outputs) > known:
            _mind_exit_code(context, call)
