"""Parsing the lines that do or declare something."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from symtest import SymtestError, unknown
from symtest_documents import duration
from symtest_filters import split_chain
from symtest_http import METHODS, absolute
from symtest_http_mock import Order

from . import words
from ._draft import HEADER, Draft, parts
from .words import Operand, first_word


def command(draft: Draft, argv: tuple[str, ...], *, must_pass: bool = False) -> None:
    draft.begin("command")
    if not argv:
        raise SymtestError("usage: exec PROGRAM [ARGS]")
    draft.latest["command"] = draft.add("exec", *argv, must_pass=must_pass)


def _exec(draft: Draft, rest: str) -> None:
    command(draft, tuple(words.split(rest)))


def _stdin(draft: Draft, rest: str) -> None:
    command = draft.directly_under("command", "the command that it feeds")
    draft.above = ""
    command["stdin"] = draft.operand(rest)


def _http(draft: Draft, rest: str) -> None:
    draft.begin("http")
    method, url, body = parts(r"(\S+)\s+(\S+)\s*(.*)", rest, "http METHOD URL [BODY]")
    if method.lower() not in METHODS:
        raise SymtestError(unknown("method", method, METHODS))
    base = draft.settings.http
    if not url.startswith("$"):
        absolute(draft.sample(url), base and "http://default")
    draft.latest["http"] = draft.add(
        "http",
        method,
        url,
        base or "",
        headers=[],
        body=Operand(draft.known(body)) if body else None,
    )


def _req(draft: Draft, rest: str) -> None:
    _customize(
        draft,
        draft.directly_under("http", "an http line"),
        rest,
        "req header NAME = TEXT | req body OPERAND",
    )


def _reply(draft: Draft, rest: str) -> None:
    stub = draft.directly_under("stub", "a 'server ... stub' line")
    if re.fullmatch(r"code\s*=\s*([2-5][0-9][0-9])", draft.sample(rest)):
        stub["code"] = rest.partition("=")[2].strip()
    else:
        _customize(
            draft, stub, rest, "reply code = N | reply header NAME = TEXT | reply body OPERAND"
        )


def _customize(draft: Draft, options: dict[str, Any], rest: str, usage: str) -> None:
    what, text = first_word(rest)
    if what == "body":
        options["body"] = draft.operand(text)
    else:
        name, value = parts(rf"header\s+{HEADER}\s*=(?!=)\s*(.*)", rest, usage)
        options["headers"].append((draft.known(name), draft.known(words.unwrap(value))))


def _server(draft: Draft, rest: str) -> None:
    args = words.split(rest)
    kind = args[1] if args[1:2] in (["stub"], ["received"]) else ""
    draft.begin(kind)
    order = Order.parse(tuple(draft.sample(arg) if draft.is_constant(arg) else arg for arg in args))
    mocks = [
        spec.name
        for spec in draft.settings.project.fixtures(draft.fixtures, draft.place)
        if spec.type == "http-mock"
    ]
    if order.fixture not in mocks:
        raise SymtestError(unknown("http-mock fixture", order.fixture, mocks))
    draft.latest[kind] = draft.add(
        "server",
        *args,
        check="request" if "received" in order.verb and not order.patience else "",
        headers=[],
    )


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
    draft.add("wait", limit, mode, noun, name, noun=draft.settings.waits[noun])


def _setenv(draft: Draft, rest: str) -> None:
    name, value = parts(r"([^\s=]+)(?:\s+(.*))?", rest, "setenv NAME VALUE")
    draft.add(
        "set", name, words.go_string(value) if value.startswith('"') else value, what="setenv"
    )


def _unsetenv(draft: Draft, rest: str) -> None:
    draft.add("set", *parts(r"([^\s=]+)", rest, "unsetenv NAME"), what="unsetenv")


def _cd(draft: Draft, rest: str) -> None:
    draft.add("set", words.unwrap(parts("(.+)", rest, "cd DIR")[0], "'\""), what="cd")


def _exit(draft: Draft, rest: str) -> None:
    draft.add("end", *parts("", rest, "exit"))


def _skip(draft: Draft, rest: str) -> None:
    pattern = r"(if|unless)\s+(linux|darwin|windows|(?:exec|env)\s+\S+)"
    mode, condition = parts(
        pattern, rest, "skip if|unless linux|darwin|windows|exec PROGRAM|env NAME"
    )
    draft.add("end", mode, *condition.split())


def _tags(draft: Draft, rest: str) -> None:
    draft.tags += parts("(.+)", rest, "tags NAME...")[0].replace(",", " ").split()


def _fixtures(draft: Draft, rest: str) -> None:
    names = parts("(.+)", rest, "fixtures NAME...")[0].replace(",", " ").split()
    draft.settings.project.fixtures(names, draft.place)
    draft.fixtures += names


def _filter(draft: Draft, rest: str) -> None:
    parts(".+", rest, "filter NAME [ARGS] [| NAME [ARGS]]..., or filter off")
    draft.named_filters += [] if rest == "off" else [(rest, draft.place)]
    draft.filters = [] if rest == "off" else [*draft.filters, *split_chain(rest)]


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
