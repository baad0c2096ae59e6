"""`@stdout`, `@stderr`, `@output` and `@body` as actual files, in every format."""

import json

import pytest

from symtest import SymtestError
from symtest.testing import run_suite

UPDATE = "--update-baseline", "--yes"
FORMATS = ["case", "script", "btest"]


@pytest.fixture
def spec(project):
    """Writes a test that sends a request, runs a shell script and compares. Gives the baseline."""
    stubs = [{"path": "/", "body": '{"from": "server"}'}]
    project.write(
        "symtest.yaml", json.dumps({"fixtures": {"api": {"type": "http-mock", "stubs": stubs}}})
    )

    def write(kind, actual, baseline, shell="echo out; echo err >&2"):
        program, path = project.write("program", f"#!/bin/sh\n{shell}\n"), project / baseline
        if kind == "script":
            lines = f"http get ${{api.url}}/\nexec {program}\ncompare {actual} {path}\n"
            project.write("t.txtar", f"fixtures api\n{lines}")
        elif kind == "case":
            steps = [
                {"action": "http", "args": ["get", "${api.url}/"]},
                {"command": str(program), "expected": {}},
            ]
            expected = {"compare_files": [{"actual": actual, "baseline": baseline}]}
            case = {
                "name": "t",
                "fixtures": ["api"],
                "execution": {"steps": steps},
                "expected": expected,
            }
            project.write("test_cases.json", json.dumps({"test_cases": [case]}))
        else:
            project.write(
                "t.btest/def.yaml",
                f"""
                fixtures: [api]
                steps:
                  - one:
                    - http: get ${{api.url}}/
                    - run: {program}
                    - diff: "{actual} ../{baseline}"
                    - run: echo later
                """,
            )
        return path

    return write


@pytest.fixture
def run(project):
    def run_it(*flags, script=None):
        if script:
            project.write("t.txtar", script)
        (result,) = run_suite(project.folder, *flags).results
        return result

    return run_it


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    ("actual", "content"),
    [("@stdout", "out\n"), ("@stderr", "err\n"), ("@body", '{"from": "server"}')],
)
def test_an_update_stores_it_and_then_it_is_compared(spec, run, kind, actual, content):
    baseline = spec(kind, actual, "want.txt")
    assert run().status == "failed"
    run(*UPDATE)
    assert baseline.read_text().rstrip("\n") == content.rstrip("\n")
    assert ((result := run()).status, result.warnings) == ("passed", ())
    baseline.write_text("other\n")
    assert run().status == "failed"


@pytest.mark.parametrize("kind", FORMATS)
def test_output_is_both_streams(spec, run, kind):
    spec(kind, "@output", "want.txt").write_text("out\nerr\n")
    assert run().status == "passed"


@pytest.mark.parametrize("kind", FORMATS)
def test_the_baselines_extension_picks_the_comparator(spec, run, kind):
    spec(kind, "@stdout", "want.json", """echo '{"a":1,"b":2}'""").write_text('{"b": 2, "a": 1}')
    assert run().status == "passed"


@pytest.mark.parametrize("kind", ["case", "script"])
def test_an_empty_stream_is_an_empty_file(spec, run, kind):
    spec(kind, "@stderr", "want.txt", "echo out").write_text("")
    assert run().status == "passed"
    spec(kind, "@stderr", "want.txt")
    assert run().status == "failed"


def test_a_baseline_of_no_known_type_gets_a_diff_if_it_is_text(spec, run):
    spec("case", "@stdout", "want.golden").write_text("old\n")
    diff = run().steps[-1].outcomes[-1].comparison.diff
    assert "+++ stdout\n" in diff
    assert "-old\n+out" in diff
    spec("case", "@stdout", "want.golden", r"printf '\0\r\n'").write_bytes(b"\0\n")
    assert run().status == "failed"


def test_a_comparators_complaint_names_the_stream(spec, run):
    spec("case", "@stdout", "want.json").write_text("{}")
    assert "cannot compare: stdout" in run().message


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_an_embedded_baseline_takes_json_that_has_no_last_line_end(run, project, flags):
    run(
        *UPDATE,
        *flags,
        script="exec printf [1]\ncompare @stdout a.json\n-- a.json --\n[]\n-- b --\n",
    )
    assert (project / "t.txtar").read_text().endswith("-- a.json --\n[1]\n-- b --\n")


def test_a_file_line_takes_one_too(run):
    lines = 'file @stdout equals "out"\nfile @stderr equals err\nfile @stdout not contains err\n'
    assert run(script=f'exec sh -c "echo out; echo err >&2"\n{lines}').status == "passed"


@pytest.mark.parametrize("kind", FORMATS)
def test_a_misspelt_one_gets_a_hint(spec, run, kind):
    spec(kind, "@stdot", "want.txt").write_text("out\n")
    assert "@stdot does not exist; did you mean @stdout?" in run().message


@pytest.mark.parametrize("kind", ["case", "script"])
def test_a_real_file_of_that_name_wins_with_a_warning(spec, run, kind):
    spec(kind, "@stdout", "want.txt", "echo out; echo file > @stdout").write_text("file\n")
    assert (result := run()).status == "passed"
    assert "write ./@stdout" in result.warnings[0].message
    spec(kind, "./@stdout", "want.txt", "echo out; echo file > @stdout")
    assert ((result := run()).status, result.warnings) == ("passed", ())


@pytest.mark.parametrize("line", ["compare @stdout w", "file @stderr contains x"])
def test_a_script_with_nothing_above_it_does_not_load(run, line):
    with pytest.raises(SymtestError, match=r"t.txtar:1: .* needs a command above"):
        run(script=f"{line}\n-- w --\n")


def test_a_btest_with_nothing_above_it_is_an_error(run, project):
    project.write(
        "t.btest/def.yaml", 'steps:\n  - one:\n    - diff: "@stdout w"\n    - run: echo\n'
    )
    project.write("t.btest/w", "")
    assert ((result := run()).status, "needs a command" in result.message) == ("error", True)


def test_yaml_wants_it_in_quotes(run, project):
    project.write("t.btest/def.yaml", "steps:\n  - one:\n    - diff: @stdout w\n")
    with pytest.raises(SymtestError, match=r"def.yaml:3: .*starts with @ in quotes"):
        run()


def test_a_body_with_no_request_is_an_error(run):
    result = run(script="exec true\ncompare @body w\n-- w --\n")
    assert (result.status, "no response" in result.message) == ("error", True)


def test_streams_that_were_not_split_never_pass_for_an_empty_stderr(run):
    lines = 'exec echo @stderr\ncapture_re s .+\nexec sh -c "echo err >&2"\ncompare $s w\n'
    assert run(script=f"{lines}-- w --\n").status == "error"


def test_validate_judges_the_options_by_the_baseline(run):
    script = "exec echo 1.01\ncompare @stdout {0} {1}\n-- {0} --\n1\n"
    assert run(script=script.format("w.golden", "atol=0.1")).status == "passed"
    with pytest.raises(SymtestError, match=r"t.txtar:2: json comparator"):
        run(script=script.format("w.json", "delimiter=;"))
