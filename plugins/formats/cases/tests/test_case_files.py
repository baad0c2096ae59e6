import json

import pytest


def details(project, cases, *args, exits):
    project.write("s.yaml", f"test_cases: [{cases}]")
    report = json.loads(
        project.symtest("run", "s.yaml", "--output-format=json", *args, exits=exits).stdout
    )
    return report["details"]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (
            "{name: a, steps: [{command: x, expected: {}}], expect: {return_code: 0}}",
            "did you mean 'expected'",
        ),
        ("{name: a, command: x, expected: {}, return_code: 0}", "unknown key 'return_code'"),
        ("{name: a, command: x, expected: {Return_Code: 0}}", "did you mean 'return_code'"),
        ("{name: a, command: x}", "'expected' is missing"),
        ("{name: a, extends: b}, {name: b, abstract: true, expected: {}}", "no 'command'"),
        ("{name: a, extends: b}, {name: b, extends: a}", "cycle: a -> b -> a"),
        ("{name: a, command: x, expected: {output_matches: '('}}", "invalid regex"),
        ("{name: a, command: x, args: [yes], expected: {}}", "put it in quotes"),
        ("{name: a, execution: {command: x, steps: [{command: y, expected: {}}]}}", "not both"),
        (
            "{name: a, command: x, outputs: [./g], expected: {compare_files: [baseline: g]}}",
            "is a baseline",
        ),
        ("{command: x, expected: {}}", "needs a 'name'"),
        ("{import: s.yaml}", "import cycle"),
    ],
)
def test_a_mistake_stops_the_run_and_has_a_line(project, case, message):
    project.write("s.yaml", f"test_cases:\n  [{case}]")
    error = project.symtest("run", "s.yaml", exits=2).stderr
    assert "s.yaml:2" in error
    assert message in error


def test_a_harmless_unknown_key_only_warns(project):
    project.write("s.yaml", "test_cases: [{name: a, command: 'true', owner: me, expected: {}}]")
    assert "unknown key 'owner'" in project.symtest("run", "s.yaml").stderr


def test_a_lone_needle_is_one_needle_and_numbers_keep_their_spelling(project):
    cases = """
        {name: letters, command: echo tac, expected: {output_contains: cat}},
        {name: digits, command: echo 1.15, expected: {output_contains: [1.10]}},
        {name: args, command: echo, args: [1.10, 007], expected: {output_contains: 1.10 007}}"""
    assert [d["status"] for d in details(project, cases, exits=1)] == ["failed", "failed", "passed"]


def test_a_needle_is_found_across_reads_and_streams(project):
    script = "head -c 1048574 /dev/zero; printf 'ab\\\\r\\\\ncd'; printf ef >&2"
    expected = '{output_contains: "ab\\ncdef"}'
    case = f'{{name: a, command: sh, args: [-c, "{script}"], expected: {expected}}}'
    assert details(project, case, exits=0)[0]["status"] == "passed"


def test_a_folder_search_runs_an_imported_file_once(project):
    project.write("t/test_cases.yaml", "test_cases: [{import: part.symtest.yaml}]")
    project.write("t/part.symtest.yaml", "test_cases: [{name: a, command: 'true', expected: {}}]")
    project.write("t/.hidden/test_cases.json", "not JSON")
    assert project.symtest("list", "t").stdout.split() == ["a", "t/part.symtest.yaml:1"]


def test_bytes_that_are_not_text_read_as_the_replacement_character(project):
    def case(name, **expected):
        return {"name": name, "command": r"printf 'a\377b'", "expected": expected}

    cases = [
        case("sees", output_contains="a\ufffdb"),
        case("clean", output_matches=r"\A[^\ufffd]*\Z"),
    ]
    project.write("s.json", json.dumps({"test_cases": cases}))
    verdicts = project.verdicts("s.json", exits=1)
    assert (verdicts["sees"]["status"], verdicts["clean"]["status"]) == ("passed", "failed")


def test_env_is_filled_in_whatever_the_arguments_hold(project):
    project.write("symtest.yaml", "fixtures: {m: {type: http-mock}}")
    case = {
        "name": "t",
        "fixtures": ["m"],
        "env": {"URL": "${m.url}"},
        "command": "sh",
        "args": ["-c", 'echo "$URL $0 $1"', "$${m.url}", "$${m.other}"],
        "expected": {"output_matches": r"^http://[\d.:]+ \$\{m.url} \$\{m.other}$"},
    }
    project.write("s.json", json.dumps({"test_cases": [case]}))
    assert "1 passed" in project.symtest("run", "s.json").stdout
