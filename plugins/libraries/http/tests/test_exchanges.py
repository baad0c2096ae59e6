"""The client against a server on loopback that sends exactly the bytes that it is given."""

import base64
import contextlib
import gzip
import json
import socketserver
import threading

import pytest

from symtest import Cancelled, Failed, Status
from symtest.testing import run_suite
from symtest_http import Request, absolute, probe, send

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
HINTS = b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n")).decode()
        self.server.heads.append(head)
        reply = self.server.replies.pop(0)
        with contextlib.suppress(OSError):
            reply(self) if callable(reply) else self.wfile.write(reply)


@pytest.fixture
def server():
    """Gives each of `replies` to one connection. A function writes its own."""
    with socketserver.TCPServer(("127.0.0.1", 0), Conversation) as made:
        made.replies, made.heads = [], []
        made.address = f"127.0.0.1:{made.server_address[1]}"
        made.url = f"http://{made.address}"
        threading.Thread(target=made.serve_forever, args=[0.005], daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture
def get(server, context):
    def answer(*replies, url=server.url, headers=(), timeout=30, method="get", **options):
        server.replies += replies
        return send(Request(method, url, headers), context, timeout, **options)

    return answer


def staying_open(data):
    def reply(conversation):
        conversation.wfile.write(data)
        conversation.rfile.read()

    return reply


def dripping(start, drop):
    """It ends only when the client hangs up, and the server cannot stop before that."""

    def reply(conversation):
        conversation.wfile.write(start)
        while not threading.Event().wait(0.01):
            conversation.wfile.write(drop)

    return reply


def basic(pair):
    return f"Authorization: Basic {base64.b64encode(pair.encode()).decode()}\r\n"


def moved(place):
    return f"HTTP/1.1 302 Found\r\nLocation: {place}\r\nContent-Length: 0\r\n\r\n".encode()


def test_the_answer_is_the_one_after_any_number_of_interim_ones(get):
    interim = (HINTS + b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n") * 20
    final = b"HTTP/1.1 500 Oops\r\nContent-Length: 2\r\n\r\nno"
    assert get(staying_open(interim + final)) == (500, (("Content-Length", "2"),), b"no")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "closed before the message was whole"),
        (HINTS, "closed before the message was whole"),
        (b"HTTP/1.1 200 OK\r\nX-A: 1\r\n", "closed before the message was whole"),
        (OK[:-1], "cut short"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n", "cut short"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: two\r\n\r\nok", "Content-Length is not valid"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nok", "not valid: 1, 2"),
        (b"HTTP/1.1 200 OK\r\nstray\r\nContent-Encoding: gzip\r\n\r\n", "not NAME: VALUE"),
        (b"HTTP/1.1 101 Switching Protocols\r\n\r\n", "not asked for"),
        (b"HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\n\r\n", "2 different Location"),
        (moved("http://[bad/"), "IPv6"),
    ],
)
def test_an_answer_that_is_not_whole_or_not_valid_fails(get, reply, cause):
    with pytest.raises(Failed, match=cause):
        get(reply)


@pytest.mark.parametrize(("method", "status"), [("head", 200), ("get", 204), ("get", 304)])
@pytest.mark.parametrize("framing", ["Content-Length: 9", "Transfer-Encoding: chunked"])
def test_no_body_is_awaited_where_there_can_be_none(get, method, status, framing):
    head = f"HTTP/1.1 {status} X\r\n{framing}\r\nContent-Encoding: gzip\r\n\r\n"
    response = get(staying_open(head.encode()), method=method)
    assert (response.status, response.payload.text()) == (status, b"")


def test_transfer_codings_are_undone(get):
    data = gzip.compress(b"ok")
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, Chunked\r\n\r\n"
    reply = head + b"%x\r\n%b\r\n0\r\n\r\n" % (len(data), data)
    assert get(staying_open(reply)).payload.text() == b"ok"


def test_repeated_and_folded_headers_are_all_there(get):
    reply = "HTTP/1.0 200 OK\r\nX-A: voilà \r\nx-a: 2,\r\n\t3\r\n\r\n".encode()
    assert get(reply).values("X-A") == ["voilà", "2, 3"]


@pytest.mark.parametrize(
    "reply",
    [
        staying_open(b""),
        dripping(b"HTTP/1.1 200 OK\r\nX-A: ", b"a"),
        dripping(b"", HINTS),
        dripping(b"HTTP/1.1 200 OK\r\n\r\n", b"a"),
    ],
)
def test_one_deadline_holds_however_the_server_stalls(get, reply):
    with pytest.raises(Failed, match=r"timed out after 0\.2 s") as caught:
        get(reply, timeout=0.2)
    assert caught.value.failure.status is Status.TIMEOUT


def test_a_run_that_stops_does_not_wait_for_the_answer(get, context):
    def stop_the_run(conversation):
        context.session.cancel()
        conversation.rfile.read()

    with pytest.raises(Cancelled):
        get(stop_the_run, timeout=3600)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"t.txtar": "http get URL\nresp code == 200"}, "no answer in 0.05 s"),
        (
            {"t.txtar": "http get URL\nresp code == 200", "symtest.yaml": "txtar: {timeout: 60s}"},
            "",
        ),
        (
            {
                "test_cases.yaml": "test_cases: [{name: t, steps: [{action: http, args: [get, 'URL'], timeout: 60, expected: {return_code: 0}}]}]"
            },
            "",
        ),
    ],
)
def test_a_timeout_replaces_the_limit_on_silence(server, project, monkeypatch, files, message):
    def slowly(conversation):
        threading.Event().wait(0.3)
        conversation.wfile.write(OK)

    monkeypatch.setattr("symtest_http._client.SILENCE_SECONDS", 0.05)
    server.replies.append(staying_open(b"") if message else slowly)
    for name, text in files.items():
        project.write(name, text.replace("URL", server.url))
    (result,) = run_suite(project.folder).results
    assert (result.status, result.message.rpartition(": ")[2]) == (
        "failed" if message else "passed",
        message,
    )


@pytest.mark.parametrize(
    ("userinfo", "pair"), [("u:p", "u:p"), ("u", "u:"), (":p", ":p"), ("a%40b:%C3%A9:@", "a@b:é:@")]
)
def test_credentials_in_a_url_are_sent(get, server, userinfo, pair):
    get(OK, url=absolute(f"{userinfo}@{server.address}/", None))
    assert server.heads == [f"GET / HTTP/1.1\r\nHost: {server.address}\r\n{basic(pair)}"]


def test_credentials_follow_a_redirect_only_to_the_same_server(get, server):
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    places = "/a", f"{server.url}/b", f"http://v:q@{server.address}/c", f"{elsewhere}/d"
    get(*map(moved, places), OK, url=f"http://u:p@{server.address}/")
    sent = [head.split("\r\n", 2)[2] for head in server.heads]
    assert sent == [basic("u:p"), basic("u:p"), basic("u:p"), basic("v:q"), ""]


def test_an_authorization_header_beats_the_url_with_a_warning(get, server, context):
    get(OK, url=f"http://u:secret@{server.address}/", headers=(("authorization", "Bearer t"),))
    assert server.heads[0].split("\r\n", 2)[2] == "authorization: Bearer t\r\n"
    assert f"not the credentials in http://u:***@{server.address}/" in context.warnings[0].message


@pytest.mark.parametrize("userinfo", ["u:secret", "u:secret/secret", "u:secret#", "u:[secret"])
def test_no_message_shows_a_password(get, server, userinfo):
    with pytest.raises(Failed, match=server.address) as caught:
        get(b"", url=f"http://{userinfo}@{server.address}/")
    assert "secret" not in str(caught.value)


def test_a_proxy_gets_its_own_credentials(get, server, context):
    context.environment = {"http_proxy": f"http://v:q@{server.address}"}
    get(OK, url="http://u:p@shop.invalid/é")
    assert server.heads == [
        f"GET http://shop.invalid/%C3%A9 HTTP/1.1\r\nHost: shop.invalid\r\n{basic('u:p')}Proxy-{basic('v:q')}"
    ]


def test_a_target_is_escaped_once(get, server):
    get(OK, url=f"{server.url}/é%20a%2Fb/100%?q=é&r=%26")
    assert server.heads[0].startswith("GET /%C3%A9%20a%2Fb/100%25?q=%C3%A9&r=%26 HTTP/1.1")


@pytest.mark.parametrize(
    ("coding", "expected", "status"),
    [
        ("gzip", {"output_contains": ["fatal error"]}, "passed"),
        ("br", {"return_code": 0}, "passed"),
        ("br", {"return_code": 0, "output_matches": "^(?!.*fatal)"}, "error"),
    ],
)
def test_the_output_of_the_action_is_the_decoded_body(server, project, coding, expected, status):
    head = f"HTTP/1.0 200 OK\r\nContent-Encoding: {coding}\r\n\r\n"
    server.replies.append(head.encode() + gzip.compress(b"fatal error\n" * 40))
    step = {"action": "http", "args": ["get", server.url], "expected": expected}
    project.write("test_cases.json", json.dumps({"test_cases": [{"name": "t", "steps": [step]}]}))
    (result,) = run_suite(project.folder).results
    assert result.status == status, result.message
    assert ("coding br" in result.message) == (status == "error")


def test_the_probe_reads_past_interim_answers_and_sends_credentials(server, context):
    server.replies += [HINTS + b"HTTP/1.1 503 Later\r\n\r\n", HINTS + OK]
    url = f"http://u:p@{server.address}/é"
    assert probe.trouble(url, 200, 30, context) == f"http://u:***@{server.address}/é answers 503"
    assert probe.trouble(url, 200, 30, context) is None
    assert server.heads[1].startswith("GET /%C3%A9 ")
    assert basic("u:p") in server.heads[1]


def test_the_probe_ends_at_its_deadline(server, context):
    server.replies.append(dripping(b"HTTP/1.1 200 OK\r\nX-A: ", b"a"))
    assert probe.trouble(server.url, 200, 0.2, context) == f"{server.url}: timed out"
