"""Captures from a response, and operators on headers."""

import pytest

from symtest import SymtestError
from symtest.testing import run_suite

SETTINGS = """
fixtures:
  api:
    type: http-mock
    stubs:
      - path: /
        body: '{"id": 12345678901234567890, "name": "n-7", "none": null, "empty": "", "no": false}'
        headers: {One: alpha 1, Two: [red, green], Same: [x, x], Empty: "", Json: '{"a": 1}'}
      - {method: POST, path: /notes, code: 201, body: '{"id": 17}'}
      - {path: /notes/17, body: '{"text": "hi", "at": 5}'}
      - {path: /blank}
      - {path: /broken, code: 500, body: oops}
txtar: {fixtures: [api], http: "${api.url}"}
"""


@pytest.fixture
def run(project):
    project.write("symtest.yaml", SETTINGS)

    def run_script(script, *flags):
        project.write("t.txtar", script)
        (result,) = run_suite(project.folder, *flags).results
        return result

    return run_script


@pytest.mark.parametrize(("text", "status"), [("hi", "passed"), ("ho", "failed")])
def test_a_value_from_one_response_is_used_in_the_next_request(run, text, status):
    script = f"""
        http post /notes
        resp capture_jq id .id
        http get /notes/$id
        compare @body want.json ignore=at
        -- want.json --
        {{"text": "{text}", "at": 0}}
    """
    assert run(script).status == status


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("capture_jq v .id", "12345678901234567890"),
        ("capture_jq v .no", "false"),
        (r"capture_re v n-\d", "n-7"),
        (r"capture_re v n-(\d)", "7"),
        (r"capture_re v (n|m)-(?P<v>\d)", "7"),
        ("capture_header v one", "alpha 1"),
        ("capture_header v Same", "x"),
    ],
)
def test_what_a_capture_stores(run, line, value):
    result = run(f"http get /\nresp {line}\nexec echo [$v]\noutput equals [{value}]\n")
    assert (result.status, result.warnings) == ("passed", ())


@pytest.mark.parametrize(
    ("path", "line", "said"),
    [
        ("/", "capture_jq v .none", "null"),
        ("/", "capture_jq v .id, .misspelt", "null"),
        ("/", "capture_jq v empty", "no result"),
        ("/", "capture_jq v .empty", "empty text"),
        ("/blank", "capture_jq v length", "body is empty"),
        ("/", "capture_re v zebra", "does not match"),
        ("/", "capture_re v z*", "empty text"),
        ("/", "capture_re v name(z)?", "empty text"),
        ("/", "capture_header v Location", "is absent"),
        ("/", "capture_header v Empty", "empty text"),
        ("/", "capture_header v Two", "2 different values"),
    ],
)
def test_a_capture_of_nothing_fails(run, path, line, said):
    result = run(f"http get {path}\nresp {line}\n")
    assert result.status == "failed"
    assert said in result.message


@pytest.mark.parametrize(
    ("query", "said"),
    [(".id, .name", "gives 2 results"), ("[.id]", "a list or an object"), ('" "', "white space")],
)
def test_a_doubtful_capture_is_a_warning(run, query, said):
    result = run(f"http get /\nresp capture_jq v {query}\n")
    assert result.status == "passed"
    assert said in result.warnings[0].message


def test_under_strict_an_error_status_must_be_checked(run):
    unchecked = "http get /broken\nhttp get /\nresp code == 200\n"
    assert (run(unchecked).status, run(unchecked).warnings) == ("passed", ())
    (failure,) = run(unchecked, "--strict").failures
    assert (failure.location.line, failure.message[:17]) == (1, "the status is 500")
    checked = "http get /broken\nresp body equals oops\nresp code == 500\n"
    assert run(checked, "--strict").status == "passed"


def test_an_update_from_an_unchecked_error_status(run, project):
    script = "http get /broken\n{}resp body equals file want\n-- want --\nfine\n"
    update = "--update-baseline", "--yes"
    assert run(script.format(""), "--strict", *update).status == "failed"
    assert (project / "t.txtar").read_text().endswith("fine\n")
    assert "t.txtar:1 got a 500" in run(script.format(""), *update).warnings[0].message
    assert not run(script.format("resp code == 500\n"), *update).warnings


def test_a_null_from_a_command_is_still_captured_with_a_warning(run):
    result = run("exec echo {}\ncapture_jq v .id\nexec echo $v\noutput equals <nil>\n")
    assert result.status == "passed"
    assert "gives null" in result.warnings[0].message


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ("one equals alpha 1", True),
        ("One equals alpha", False),
        ("One regex ^alpha \\d$", True),
        ("One not contains beta", True),
        ("Json equals_jq .a 1", True),
        ('Json equals_json {"a":1.0}', True),
        ("Empty equals ''", True),
        ("Two equals green", True),
        ("Two regex ^green$", True),
        ("Two regex red\\sgreen", False),
        ("Two not equals green", False),
        ("Two not equals red", False),
        ("Two not contains blue", True),
        ("Two == green", True),
        ("Two==gree", False),
        ("Absent equals ''", False),
        ("Absent not contains x", False),
        ("Absent exists", False),
        ("Absent not exists", True),
        ("Empty exists", True),
        ("Empty not exists", False),
    ],
)
def test_a_header_of_a_response_or_a_request(run, test, passes):
    headers = ["One = alpha 1", "Two = red", "Two = green", "Empty = ''", 'Json = {"a": 1}']
    request = "http get /\n" + "".join(f"req header {each}\n" for each in headers)
    for line in ("resp", "server api received GET /\nrequest"):
        result = run(f"{request}{line} header {test}\n")
        assert (result.status, result.warnings) == ("passed" if passes else "failed", ())


@pytest.mark.parametrize("test", ["Secret not exists", "Host not contains zebra"])
def test_a_negated_check_of_one_request_among_several_warns(run, test):
    result = run(f"http get /\nhttp get /\nserver api received GET /\nrequest header {test}\n")
    assert "last of 2 requests" in result.warnings[0].message


@pytest.mark.parametrize(("name", "kept"), [("One", "alpha 1"), ("Two", "old")])
def test_only_a_header_with_one_value_updates_a_baseline(run, project, name, kept):
    run(
        f"http get /\nresp header {name} equals file w\n-- w --\nold\n",
        "--update-baseline",
        "--yes",
    )
    assert (project / "t.txtar").read_text().endswith(f"-- w --\n{kept}\n")


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("exec true\nresp capture_jq v .id", "needs an http line"),
        ("http get /\nresp capture_jq v", "usage: resp capture_jq NAME QUERY"),
        ("http get /\nresp capture_jq v .[", "invalid query"),
        ("http get /\nresp capture_re v (a)(b)", "2 groups"),
        ("http get /\nresp capture_header v A B", "usage: resp capture_header"),
        ("http get /\nresp capture_jg v .id", "did you mean 'capture_jq'"),
        ("http get /\nresp header One = x", "usage: resp header"),
        ("http get /\nresp header One contans x", "did you mean 'contains'"),
    ],
)
def test_a_bad_line_is_refused_before_anything_runs(run, script, said):
    with pytest.raises(SymtestError, match=f"t.txtar:2: .*{said}"):
        run(script)
