"""The setting `cookies`, against a server that sets what it is asked to and tells what it got."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from symtest import Case, Context, Location
from symtest.testing import run_suite
from symtest_flags import Settings
from symtest_http import Request, send


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = parse_qsl(urlsplit(self.path).query, encoding="latin-1")
        self.server.seen.append(" & ".join(self.headers.get_all("Cookie", ["none"])))
        self.send_response(302 if "Location" in dict(asked) else 200)
        for name, value in asked:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.server.seen[-1].encode("latin-1"))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as made:
        made.seen, made.url = [], f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=[0.005], daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture
def get(server, context):
    """Returns the cookies that the last request carried."""

    def ask(*setting, path="/", host="127.0.0.1", to=None, cookie=None):
        query = [("Set-Cookie", each) for each in setting] + ([("Location", to)] if to else [])
        url = f"http://{host}:{server.server_port}{path}?{urlencode(query)}"
        headers = () if cookie is None else (("cookie", cookie),)
        return send(Request("get", url, headers), own, 30).body.decode()

    with Context(
        context.session, Case("t", Location("t"), (), traits=(Settings(cookies=True),))
    ) as own:
        yield ask


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("attributes", ["", "; Domain={}", "; Secure; HttpOnly", "; Version=1"])
def test_a_cookie_comes_back_to_this_machine_until_it_is_deleted(get, host, attributes):
    attributes = attributes.format(host)
    assert get(f"a=1{attributes}", host=host) == "none"
    assert get(f"a={attributes}; Max-Age=0", host=host) == "a=1"
    assert get(host=host) == "none"


@pytest.mark.parametrize("value", ['"x y"', "YQ==", "voilà", "a%20b"])
def test_a_value_goes_back_as_it_came(get, value):
    get(f"a={value}")
    assert get() == f"a={value}"


def test_a_cookie_keeps_to_its_host_and_path(get, server):
    get("a=1; Path=/app", "b=2; Domain=localhost")
    assert [get(path=path) for path in ("/app/x", "/apple", "/")] == ["a=1", "none", "none"]
    assert get(path="/app", to=f"http://localhost:{server.server_port}/app") == "none"


def test_a_redirect_carries_the_cookie_that_it_sets(get):
    assert get("a=1", "b=2", to="/home") == "a=1; b=2"


def test_a_cookie_header_wins_by_name_for_one_request(get):
    get("a=1", "b=2")
    assert get(cookie="b=mine; c=3") == "b=mine; c=3; a=1"
    assert get(cookie="", to="/home") == "none"
    assert get() == "a=1; b=2"
    assert get("b=new", cookie="b=mine; c=3", to="/home") == "c=3; a=1; b=new"


def test_it_is_off_by_default_and_never_shared(project, server):
    lines = f"http get {server.url}/?Set-Cookie=a%3D1\nhttp get {server.url}/\n"
    for name, setting in [("a", "with cookies: true\n"), ("b", ""), ("c", "with cookies: true\n")]:
        project.write(f"{name}.txtar", setting + lines)
    run_suite(project.folder)
    assert server.seen == ["none", "a=1", "none", "none", "none", "a=1"]


def test_a_retried_step_keeps_only_the_cookies_of_earlier_steps(project, server):
    project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: t
            cookies: true
            execution:
              steps:
                - {{action: http, args: [get, "{server.url}/?Set-Cookie=login%3D1"]}}
                - action: http
                  args: [get, "{server.url}/?Set-Cookie=tried%3D1"]
                  retry_count: 2
                  expected: {{output_contains: tried}}
        """,
    )
    assert run_suite(project.folder).results[0].status == "failed"
    assert server.seen == ["none", "login=1", "login=1", "login=1"]


def test_a_retried_script_starts_with_an_empty_jar(project, server):
    settings = "with cookies: true\nwith retry_count: 1\n"
    lines = f"http get {server.url}/?Set-Cookie=a%3D1\nhttp get {server.url}/\nresp code == 500\n"
    project.write("t.txtar", settings + lines)
    run_suite(project.folder)
    assert server.seen == ["none", "a=1", "none", "a=1"]


def test_the_login_example_fails_without_its_cookies(project):
    shutil.copytree(Path(__file__).parents[4] / "examples/login", folder := project / "login")
    settings = folder / "symtest.yaml"
    settings.write_text(settings.read_text().replace("cookies: true", "cookies: false"))
    assert [each.status for each in run_suite(folder).results] == ["failed", "failed", "passed"]
