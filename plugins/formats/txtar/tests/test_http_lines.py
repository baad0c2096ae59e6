"""`http` and `server` lines, with a mock at the other end."""

import gzip

import pytest

from symtest.testing import run_suite


@pytest.fixture
def run(project):
    project.write(
        "symtest.yaml",
        """
        fixtures:
          m:
            type: http-mock
            stubs:
              - path: /menu
                body: café
                headers: {Content-Type: text/plain; charset=latin1, X-A: [1, 2]}
        txtar: {fixtures: [m], http: "${m.url}", vars: {drink: café}}
        """,
    )
    project.write("page.gz", gzip.compress(b"fatal error\n" * 40))

    def run_script(script):
        project.write("t.txtar", script)
        (result,) = run_suite(project.folder).results
        return result

    return run_script


def response(header, file):
    return (
        f"server m stub GET /\nreply header {header}\nreply body file ${{root}}/{file}\n"
        "http get /\nresp code == 200\nresp body"
    )


def request(header, file):
    return (
        f"http post /\nreq header {header}\nreq body file ${{root}}/{file}\n"
        "server m received POST /\nrequest count == 1\nrequest body"
    )


def assert_clean_pass(result):
    assert (result.status, result.message, result.warnings) == ("passed", "", ())


@pytest.mark.parametrize("message", [response, request])
@pytest.mark.parametrize(
    ("header", "file", "status", "said"),
    [
        ("Content-Encoding = gzip", "page.gz", "failed", "fatal error"),
        ("Content-Type = text/plain; charset=utf-16be", "page.txt", "failed", "fatal error"),
        ("Content-Encoding = br", "page.gz", "error", "coding br"),
        ("Content-Encoding = gzip", "page.txt", "error", "not valid gzip"),
    ],
)
def test_no_coding_hides_text_from_a_negated_check(
    run, project, message, header, file, status, said
):
    project.write("page.txt", "fatal error\n".encode("utf-16be"))
    result = run(f"{message(header, file)} not contains fatal error")
    assert (result.status, result.failures[0].location.line) == (status, 6)
    assert said in result.message


def test_a_body_matches_in_utf8_and_in_its_own_charset(run, project):
    project.write("latin1.txt", "café".encode("latin1"))
    script = """
        http get /menu
        resp body equals café
        resp body equals file ${root}/latin1.txt
        server m stub GET /
        reply header Content-Type = text/plain; charset=utf-16
        reply body café
        http get /
        resp body equals $drink
        """
    assert_clean_pass(run(script))


def test_repeated_headers_all_arrive(run):
    script = """
        server m stub GET /login 200
        reply header Set-Cookie = a=1
        reply header set-cookie = b=2
        http get /login
        req header X-A = 1
        req header X-A = 2
        resp header Set-Cookie == a=1
        resp header Set-Cookie == b=2
        server m received GET /login
        request header X-A == 1
        request header X-A == 2
        http get /menu
        resp header X-A == 1
        resp header X-A == 2
        """
    assert_clean_pass(run(script))


def test_chunks_work_in_both_directions(run):
    script = """
        server m stub POST /stock 200 seven
        reply header Transfer-Encoding = chunked
        http post /stock tea
        req header Transfer-Encoding = chunked
        resp body equals seven
        server m received POST /stock
        request body equals tea
        """
    assert_clean_pass(run(script))


def test_a_wrong_content_length_is_sent_with_a_warning(run):
    result = run("http post / tea\nreq header Content-Length = 1\nresp code == 404")
    assert [(each.location.line, each.message.partition(";")[0]) for each in result.warnings] == [
        (1, "Content-Length is 1, but the body has 3 bytes")
    ]


@pytest.mark.parametrize(
    ("check", "status", "warnings"),
    [
        ("contains q=caf%C3%A9", "passed", 0),
        ("contains q=$drink&", "passed", 0),
        ("not contains café", "failed", 0),
        ("contains r=a&b", "failed", 0),
        ("not contains a&b", "passed", 1),
    ],
)
def test_a_query_matches_as_it_was_sent_or_written_out(run, check, status, warnings):
    result = run(f"http get /é?q=café&r=a%26b\nserver m received GET /é\nrequest query {check}")
    assert (result.status, len(result.warnings)) == (status, warnings), result.message


def test_jq_reads_past_a_byte_order_mark(run, project):
    project.write("reply.json", b'\xef\xbb\xbf{"stock": 7}\r\n')
    script = f"""
        {response("Content-Type = application/json", "reply.json")} equals_jq .stock 7
        exec cat ${{root}}/reply.json
        capture_jq stock .stock
        resp body contains $stock
        """
    assert_clean_pass(run(script))
