"""Checks on responses and requests, against the test's own http-mock fixture.

A result is the lines that make the exchange. Bodies are subjects in `operators`.
"""

from .. import content, specs
from ..model import Sample, target

URL = "${mock.url}"


def _checking(form, *checks):
    """Outside scripts, each line is an action and its arguments."""

    def write(folder, lines):
        if form == "txtar":
            return specs.script(folder, "fixtures mock", *lines, *checks)
        actions = [line.split(" ", 1) for line in (*lines, *checks)]
        if form == "btest":
            return specs.btest(folder, *actions, fixtures=["mock"])
        steps = [{"action": word, "args": rest.split(), "expected": {}} for word, rest in actions]
        return specs.case(folder, fixtures=["mock"], steps=steps)

    return write


def _reply(code, *lines):
    return [f"server mock stub GET /a {code}", *lines, f"http get {URL}/a"]


@target("resp-code", forms=("txtar",))
def resp_code(rng, form):
    code, other = rng.sample((200, 201, 202, 400, 403, 500, 503), 2)
    return Sample(
        _checking(form, f"resp code == {code}"),
        _reply(code),
        significant={"the code": _reply(other), "no such route": [f"http get {URL}/a"]},
        free={"the body": _reply(code, "reply body other")},
    )


@target("resp-code-not", forms=("txtar",))
def other_resp_code(rng, form):
    code, other, third = rng.sample((200, 201, 202, 400, 403, 500, 503), 3)
    return Sample(
        _checking(form, f"resp code != {code}"),
        _reply(other),
        significant={"the forbidden code": _reply(code)},
        free={"another code": _reply(third)},
    )


@target("resp-status", forms=("cases", "btest"))
def status_as_exit_code(rng, form):
    code, other = rng.sample((400, 403, 404, 500, 503), 2)

    def write(folder, status):
        stub, request = f"mock stub GET /a {status}", f"GET {URL}/a"
        if form == "btest":
            actions = ("server", stub), ("exitCode", code), ("http", request)
            return specs.btest(folder, *actions, fixtures=["mock"])
        steps = [
            {"action": "server", "args": stub.split(), "expected": {}},
            {"action": "http", "args": request.split(), "expected": {"return_code": code}},
        ]
        return specs.case(folder, fixtures=["mock"], steps=steps)

    return Sample(write, code, {"the code": other, "success": 200}, {"the body": f"{code} other"})


@target("resp-redirect", forms=("txtar",))
def redirect(rng, form):
    place, other = content.words(rng, 2)
    return Sample(
        _checking(form, f"resp redirect equals /{place}"),
        _reply(302, f"reply header Location = /{place}"),
        significant={
            "the place": _reply(302, f"reply header Location = /{other}"),
            "no redirect": _reply(200),
        },
        free={"the kind of redirect": _reply(307, f"reply header Location = /{place}")},
    )


def _header_sample(rng, write, sending):
    """`sending` makes an exchange from headers."""
    value, other = content.words(rng, 2)
    header = f"X-Tag = {value}"
    return Sample(
        write(f"header X-Tag == {value}"),
        sending(header),
        significant={
            "the value": sending(f"X-Tag = {other}"),
            "the value grows": sending(f"{header}s"),
            "letter case in the value": sending(f"X-Tag = {value.upper()}"),
            "the name": sending(f"X-Tags = {value}"),
            "the header is lost": sending(),
        },
        free={
            "letter case in the name": sending(f"x-tag = {value}"),
            "another header": sending(f"X-Other = {other}", header),
            "a second value before it": sending(f"X-Tag = {other}", header),
            "a second value after it": sending(header, f"X-Tag = {other}"),
        },
    )


@target("resp-header", forms=("txtar",))
def resp_header(rng, form):
    return _header_sample(
        rng,
        lambda check: _checking(form, f"resp {check}"),
        lambda *headers: _reply(200, *(f"reply header {each}" for each in headers)),
    )


@target("request-header", forms=("txtar",))
def request_header(rng, form):
    return _header_sample(
        rng,
        lambda check: _checking(form, "server mock received GET /a", f"request {check}"),
        lambda *headers: [f"http get {URL}/a", *(f"req header {each}" for each in headers)],
    )


def _sent(*requests):
    """Each is `METHOD PATH`, and has a stub, since a 404 would fail a btest."""
    stubs = [f"server mock stub {each.partition('?')[0]}" for each in dict.fromkeys(requests)]
    return stubs + [f"http {each.replace(' ', f' {URL}')}" for each in requests]


def _routes(rng):
    """A route, requests that reach it, and requests that do not."""
    path = f"/{rng.choice(content.WORDS)}"
    hits = {"a query": _sent(f"GET {path}?a=1"), "a later request": _sent(f"GET {path}", "GET /b")}
    encoded = f"/%{ord(path[1]):02X}{path[2:]}"
    hits["percent-encoding"] = [f"server mock stub GET {path}", *_sent(f"GET {encoded}")]
    misses = {
        "the method": _sent(f"DELETE {path}"),
        "the path grows": _sent(f"GET {path}/1"),
        "letter case in the path": _sent(f"GET {path.upper()}"),
    }
    return f"GET {path}", hits, misses


@target("received")
def received(rng, form):
    route, hits, misses = _routes(rng)
    # With no time given, a request that never comes would be waited for.
    write = _checking(form, f"server mock received {route} within 1ms")
    return Sample(write, _sent(route), misses, hits)


@target("received-not")
def not_received(rng, form):
    route, hits, misses = _routes(rng)
    write = _checking(form, f"server mock not received {route}")
    return Sample(write, _sent("GET /b"), {"the forbidden request": _sent(route)} | hits, misses)


@target("request-count", forms=("txtar",))
def request_count(rng, form):
    count = rng.randint(2, 3)
    requests = ["GET /a"] * count
    return Sample(
        _checking(form, "server mock received GET /a", f"request count == {count}"),
        _sent(*requests),
        significant={"one more": _sent(*requests, "GET /a"), "one fewer": _sent(*requests[1:])},
        free={"a request elsewhere": _sent(*requests, "GET /b")},
    )


@target("request-query", forms=("txtar",))
def request_query(rng, form):
    query = f"{rng.choice(content.WORDS)}={rng.randint(10, 999)}"
    return Sample(
        _checking(form, "server mock received GET /a", f"request query equals {query}"),
        _sent(f"GET /a?{query}"),
        significant={
            "a digit": _sent(f"GET /a?{content.other_digit(rng, query)}"),
            "a parameter is added": _sent(f"GET /a?{query}&b=1"),
            "the query is lost": _sent("GET /a"),
        },
        free={"a request elsewhere": _sent(f"GET /a?{query}", "GET /b?c=1")},
    )
