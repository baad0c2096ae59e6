"""Parsing the lines that do or declare something."""

from __future__ import annotations

import re
from collections.abc import Callable

import symtest_steps as steps
from symtest import SymtestError, unknown
from symtest_comparing import split_chain
from symtest_documents import duration
from symtest_http import METHODS, Order, absolute
from symtest_steps import Command, Lookup, Text

from . import words
from ._draft import HEADER, Draft, Kind, parts
from ._messages import Message
from .words import first_word


def command(
    draft: Draft, argv: tuple[str, ...], *, must_pass: bool = False, lookup: Lookup | None = None
) -> None:
    draft.begin("command")
    if not argv:
        raise SymtestError("usage: exec PROGRAM [ARGS]")
    how, timeout = Command(one_stream=True, lookup=lookup), draft.settings.timeout
    call = steps.run(map(draft.mark, argv), draft.place, how, text=draft.text, timeout=timeout)
    draft.add_command(call, must_pass=must_pass)


def _exec(draft: Draft, rest: str) -> None:
    command(draft, tuple(words.split(rest)))


def _stdin(draft: Draft, rest: str) -> None:
    draft.require_above("command", "the command that it feeds")
    draft.feed(draft.operand(rest))


def _http(draft: Draft, rest: str) -> None:
    draft.begin("http")
    method, url, body = parts(r"(\S+)\s+(\S+)\s*(.*)", rest, "http METHOD URL [BODY]")
    if method.lower() not in METHODS:
        raise SymtestError(unknown("method", method, METHODS))
    base = draft.settings.http
    if not url.startswith("$"):
        absolute(draft.sample(url), base and "http://default")
    message = Message(
        body=Text(draft.mark(body)) if body else None, is_patient=draft.settings.sets_timeout
    )
    draft.add(draft.call("txtar.http", method, url, base or "", request=message), "http")


def _req(draft: Draft, rest: str) -> None:
    draft.require_above("http", "an http line")
    _customize(draft, "http", rest, "req header NAME = TEXT | req body OPERAND")


def _reply(draft: Draft, rest: str) -> None:
    draft.require_above("stub", "a 'server ... stub' line")
    if re.fullmatch(r"code\s*=\s*([2-5][0-9][0-9])", draft.sample(rest)):
        draft.amend("stub", code=draft.mark(rest.partition("=")[2].strip()))
    else:
        usage = "reply code = N | reply header NAME = TEXT | reply body OPERAND"
        _customize(draft, "stub", rest, usage)


def _customize(draft: Draft, kind: Kind, rest: str, usage: str) -> None:
    what, text = first_word(rest)
    if what == "body":
        draft.amend(kind, body=draft.operand(text))
        return
    name, value = parts(rf"header\s+{HEADER}\s*=(?!=)\s*(.*)", rest, usage)
    header = draft.mark(name), draft.mark(words.unwrap(value))
    message: Message = draft.request(kind) or Message()
    draft.amend(kind, headers=(*message.headers, header))


def _server(draft: Draft, rest: str) -> None:
    args = words.split(rest)
    kinds: dict[str, Kind] = {"stub": "stub", "received": "received"}
    if kind := kinds.get("".join(args[1:2])):
        draft.begin(kind)
    order = Order.parse(tuple(draft.sample(arg) if draft.is_constant(arg) else arg for arg in args))
    mocks = [
        spec.name
        for spec in draft.settings.project.fixtures(draft.fixtures, draft.place)
        if spec.type == "http-mock"
    ]
    if order.fixture not in mocks:
        raise SymtestError(unknown("http-mock fixture", order.fixture, mocks))
    check = "request" if "received" in order.verb and not order.patience else ""
    draft.add(draft.call("txtar.server", *args, request=Message(), check=check), kind)


def _wait(draft: Draft, rest: str) -> None:
    limit, mode, noun, name = parts(
        r"(\S+)\s+(for|unless)\s+(\S+)\s+(\S+)", rest, "wait DURATION for|unless NOUN ID"
    )
    if draft.is_constant(limit):
        duration(draft.sample(limit))
    if noun not in draft.settings.waits:
        raise SymtestError(
            f"{unknown('noun', noun, draft.settings.waits)} (see txtar.waits in symtest.yaml)"
        )
    draft.add(draft.call("txtar.wait", limit, mode, noun, name, request=draft.settings.waits[noun]))


def _setenv(draft: Draft, rest: str) -> None:
    name, value = parts(r"([^\s=]+)(?:\s+(.*))?", rest, "setenv NAME VALUE")
    value = words.go_string(value) if value.startswith('"') else value
    draft.add(draft.call("txtar.setenv", name, value))


def _unsetenv(draft: Draft, rest: str) -> None:
    draft.add(draft.call("txtar.unsetenv", *parts(r"([^\s=]+)", rest, "unsetenv NAME")))


def _cd(draft: Draft, rest: str) -> None:
    draft.add(draft.call("txtar.cd", words.unwrap(parts("(.+)", rest, "cd DIR")[0], "'\"")))
    draft.has_moved = True


def _exit(draft: Draft, rest: str) -> None:
    draft.add(draft.call("txtar.exit", *parts("", rest, "exit")))
    draft.exit_place = draft.place


def _skip(draft: Draft, rest: str) -> None:
    pattern = r"(if|unless)\s+(linux|darwin|windows|(?:exec|env)\s+\S+)"
    mode, condition = parts(
        pattern, rest, "skip if|unless linux|darwin|windows|exec PROGRAM|env NAME"
    )
    draft.add(draft.call("txtar.skip", mode, *condition.split()))


def _tags(draft: Draft, rest: str) -> None:
    names = parts("(.+)", rest, "tags NAME...")[0]
    if draft.of_variant:
        names = draft.as_far_as_known(names)
    draft.tags += names.replace(",", " ").split()


def _fixtures(draft: Draft, rest: str) -> None:
    names = parts("(.+)", rest, "fixtures NAME...")[0].replace(",", " ").split()
    draft.settings.project.fixtures(names, draft.place)
    draft.fixtures += names


def _filter(draft: Draft, rest: str) -> None:
    parts(".+", rest, "filter NAME [ARGS] [| NAME [ARGS]]..., or filter off")
    if rest == "off":
        draft.filters = []
    else:
        draft.named_filters.append((rest, draft.place))
        draft.filters += split_chain(rest)


WORDS: dict[str, Callable[[Draft, str], None]] = {
    "exec": _exec,
    "stdin": _stdin,
    "http": _http,
    "req": _req,
    "server": _server,
    "reply": _reply,
    "wait": _wait,
    "setenv": _setenv,
    "unsetenv": _unsetenv,
    "cd": _cd,
    "exit": _exit,
    "skip": _skip,
    "tags": _tags,
    "fixtures": _fixtures,
    "filter": _filter,
}
