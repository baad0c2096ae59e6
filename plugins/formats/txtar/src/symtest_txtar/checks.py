"""The lines that check or capture."""

from __future__ import annotations

import os
from pathlib import Path

from symtest import NOTHING, Action, Call, Context, Failed, SymtestError
from symtest_filters import Chain
from symtest_http_mock import Received

from . import _queries, _updates
from ._state import State, read
from .archive import SPACE, encode
from .words import Operand

_SHOWN = 2000


def _latest_request(state: State) -> Received:
    if not state.requests:
        raise Failed("there is no such request to check")
    return state.requests[-1]


def _subject(name: str, path: str, state: State) -> str:
    context = state.context
    if name in ("output", "stdout", "stderr"):
        output = context.output
        files = {"stdout": [output.stdout], "stderr": [output.stderr]}.get(name, output[2:])
    elif name == "file":
        files = [state.cwd / path]
    else:
        files = [_saved(_message_part(name, state), context)]
    if len(files) > 1 and NOTHING in files:
        files = [file for file in files if file is not NOTHING] or [NOTHING]
    return "".join(read(context.observe(file), path or f"the {name}") for file in files).strip(
        SPACE
    )


def _message_part(name: str, state: State) -> bytes:
    if name == "resp body":
        return state.response.body
    if name == "resp redirect":
        if not (places := state.response.values("location")):
            raise Failed(f"the response, a {state.response.status}, has no Location header")
        return encode(places[0])
    return encode(getattr(_latest_request(state), name.removeprefix("request ")))


def _saved(data: bytes, context: Context) -> Path:
    (path := context.new_path()).write_bytes(data)
    return path


class TextCheck(Action):
    def run(self, context: Context, call: Call) -> None:
        state, options = State.of(context), call.options
        name, query, path = map(state.expand, call.args)
        operator, subject = options["operator"], path or options["subject"]
        raw = _subject(options["subject"], path, state)
        wanted = state.value(Operand(call.args[0], options["from_file"]))
        actual = raw
        if chain := Chain.parse(options["filters"]):
            actual = chain.text(raw, context).strip(SPACE)
            wanted = wanted if operator == "regex" else chain.text(wanted, context).strip(SPACE)
        if operator == "equals_jq":
            actual = _queries.run_query(query, actual)
        if _holds(operator, actual, wanted, context) != options["negated"]:
            if call.baselines:
                _updates.note_match(name, state)
            return
        message = _complaint(call, f"{subject} {query}".strip(), name, actual, wanted)
        if options["negated"] or operator not in ("equals", "equals_jq"):
            raise Failed(message)
        from symtest_compare import diff_texts

        diff = diff_texts(wanted, actual)
        try:
            proposals = (
                _updates.for_text(name, chain.stored(context).text(raw, context), state)
                if call.baselines
                else []
            )
        except Failed as refusal:
            raise Failed(f"{message}\n{refusal}", diff=diff) from None
        raise Failed(message, diff=diff, proposals=proposals)


def _complaint(call: Call, subject: str, name: str, actual: str, wanted: str) -> str:
    operator, negated = call.options["operator"], call.options["negated"]
    shown = wanted if operator == "regex" else repr(wanted)
    shown = f"the file {name}" if call.options["from_file"] else shown
    verb = {"contains": "contain", "regex": "match"}.get(operator, "equal")
    message = f"{subject} {'must not' if negated else 'does not'} {verb} {shown}"
    if not negated and actual != wanted and actual.replace("\r", "") == wanted.replace("\r", ""):
        return f"{message}\nonly the line ends differ: CRLF against LF"
    # Reports show a command's output anyway, and a diff for `equals`.
    is_output = call.options["subject"] in ("output", "stdout", "stderr")
    if (negated or operator in ("contains", "regex")) and (
        call.options["filters"] or not is_output
    ):
        return "\n| ".join([message, *actual[:_SHOWN].splitlines()[:20]])
    return message


def _holds(operator: str, actual: str, wanted: str, context: Context) -> bool:
    if operator == "contains":
        return wanted in actual if wanted else not actual
    if operator == "regex":
        return _queries.search(wanted, actual) is not None
    if operator != "equals_json":
        return actual == wanted
    from symtest_compare import Request

    paths = [_saved(encode(text), context) for text in (wanted, actual)]
    try:
        context.comparison = Request.of(
            paths[0], paths[1], {"type": "json"}, context, paths[1]
        ).run(context)
    except SymtestError as error:
        raise Failed(
            str(error).replace(str(paths[0]), "the operand").replace(str(paths[1]), "the subject")
        ) from None
    return context.comparison.identical


class NumberCheck(Action):
    def run(self, context: Context, call: Call) -> None:
        state, subject, negated = (
            State.of(context),
            call.options["subject"],
            call.options["negated"],
        )
        try:
            wanted = int(text := state.expand(call.args[0]))
        except ValueError:
            raise Failed(f"{text!r} is not a whole number") from None
        if subject == "return code":
            actual = context.output.exit_code or 0
        else:
            actual = state.response.status if subject == "resp code" else len(state.requests)
        actual = context.observe(actual)
        if (actual == wanted and actual >= 0) == negated:
            told = (
                f"the command died of signal {-actual}" if actual < 0 else f"{subject} is {actual}"
            )
            if subject == "resp code" and state.response.body:
                context.attach("response body", state.response.body[:_SHOWN])
            raise Failed(f"{told}, expected {'another' if negated else wanted}")


class HeaderCheck(Action):
    def run(self, context: Context, call: Call) -> None:
        state = State.of(context)
        name, wanted = map(state.expand, call.args)
        message = state.response if call.options["subject"] == "resp" else _latest_request(state)
        values = [value for key, value in message.headers if key.lower() == name.lower()]
        if wanted not in values:
            found = " and ".join(map(repr, values)) or "absent"
            raise Failed(f"the header {name} is {found}, expected {wanted!r}")


class Exists(Action):
    def run(self, context: Context, call: Call) -> None:
        state = State.of(context)
        name = state.expand(call.args[0])
        if (found := os.path.lexists(state.cwd / name)) == call.options["negated"]:
            raise Failed(f"{name} exists" if found else f"{name} does not exist")


class Capture(Action):
    def run(self, context: Context, call: Call) -> None:
        state = State.of(context)
        pattern, output = state.expand(call.args[0]), _subject("output", "", state)
        find = _queries.run_query if call.options["by_query"] else _queries.search
        if (value := find(pattern, output)) is None:
            raise Failed(f"output does not match {pattern}, so there is nothing to capture")
        state.captured[call.options["name"]] = value
