"""The lines that wait for an output, or capture a part of one."""

import re
import time
from collections.abc import Callable

import symtest_re2
from symtest import Action, Call, Context, Failed, Status
from symtest_documents import duration
from symtest_project import BRACED
from symtest_steps import Command, Stream
from symtest_steps.running import run_command
from symtest_steps.sides import read

from . import _queries
from ._settings import Noun
from .words import READING, SPELLING

_POLL_SECONDS = 0.1


class Capture(Action):
    def asserts(self, call: Call) -> bool:
        return True

    def run(self, context: Context, call: Call) -> None:
        name, pattern = call.args
        find: Callable[[str, str], str | None] = call.request
        if (value := find(pattern, read(Stream(), READING, context))) is None:
            raise Failed(f"output does not match {pattern}, so there is nothing to capture")
        if find is _queries.run_query and value == "<nil>":
            context.warn(f"the query gives null, so ${name} is the text <nil>; correct the query")
        context.variables[name] = value

    # These three keep a secret out of a test that stops above its capture.
    def peek(self, context: Context, call: Call) -> str:
        find: Callable[[str, str], str | None] = call.request
        if (value := find(call.args[1], self.searched(context, call))) in (None, "", "<nil>"):
            raise Failed("there is nothing to capture")
        return str(value)

    def searched(self, context: Context, call: Call) -> str:
        return read(Stream(), READING, context)

    def is_renewed_by(self, call: Call) -> bool:
        return isinstance(call.request, Command | Noun)


class Wait(Action):
    def asserts(self, call: Call) -> bool:
        return True

    def run(self, context: Context, call: Call) -> None:
        noun: Noun = call.request
        limit, mode, kind, name = call.args
        # The noun is a template of its own, whose `${id}` only this line can give.
        values = {**context.constants, **context.variables}
        words = tuple(SPELLING.fill(word, values | {"id": name}) for word in noun.argv)
        sought = noun.until if mode == "for" else noun.exists
        pattern = BRACED.fill(sought, values | {"id": re.escape(name)})
        deadline, known = time.monotonic() + duration(limit), len(context.outputs)
        while True:
            run_command(words, Command(one_stream=True), call.timeout, context)
            found = symtest_re2.search(pattern, read(Stream(), READING, context)) is not None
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
