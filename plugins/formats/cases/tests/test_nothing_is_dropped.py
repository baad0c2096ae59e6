"""What a case file says is carried out, or refused, or warned of."""

import pytest

from symtest import SymtestError
from symtest.testing import run_suite

STEPS = 'steps: [{command: "true", expected: {}}]'
FAILS = 'command: "false", expected: {return_code: 0}'


def run(project, *entries):
    project.write(
        "test_cases.yaml", "test_cases:\n" + "".join(f"  - {entry}\n" for entry in entries)
    )
    return run_suite(project.folder)


@pytest.mark.parametrize(
    "entries",
    [
        [f"{{name: a, {FAILS}, {STEPS}}}"],
        [f"{{name: a, {FAILS}, execution: {{{STEPS}}}}}"],
        [f"{{name: base, abstract: true, {STEPS}}}", f"{{name: a, extends: base, {FAILS}}}"],
    ],
)
def test_a_command_beside_steps_is_refused(project, entries):
    with pytest.raises(
        SymtestError, match=rf"yaml:{len(entries) + 1}: case 'a': 'command' would never run"
    ):
        run(project, *entries)


def test_either_may_take_the_place_of_the_other(project):
    report = run(
        project,
        f"{{name: plain, {FAILS}}}",
        f"{{name: stepped, extends: plain, {STEPS}}}",
        f"{{name: plain again, extends: stepped, steps: null, {FAILS}}}",
        f'{{name: from an editor, command: "", {STEPS}}}',
    )
    assert [result.status for result in report.results] == ["failed", "passed", "failed", "passed"]


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ("expected:\n      return_code:", "yaml:5: 'return_code' is empty"),
        ("expected:\n      output_contains: #1 done", "yaml:5: 'output_contains' is empty"),
        ("expected: {compare_files: []}", "'compare_files' is empty"),
        ("expected: {output_matches: ''}", "'output_matches' is empty"),
        (
            "expected: {output_contains: ['{v}']}\n    variables: {v: ''}",
            "is empty, so this checks nothing",
        ),
        ("expected: {}\n    outputs: ['o*.txt']", "'outputs' takes names, not globs"),
    ],
)
def test_a_key_that_does_nothing_is_warned_of(project, capsys, keys, warning):
    assert run(project, f"name: a\n    command: echo\n    {keys}").ok
    assert warning in "".join(capsys.readouterr())


def test_null_switches_off_an_inherited_check_in_peace(project, capsys):
    base = f"{{name: base, abstract: true, {FAILS}}}"
    assert run(project, base, "{name: a, extends: base, expected: {return_code: null}}").ok
    assert "warning" not in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("command", "warning"),
    [
        ("echo a && false", "the program gets && as an argument"),
        ("echo a >out.txt", "the program gets >out.txt as an argument"),
        ("echo it's", "a quote is not closed"),
        ("sh -c 'true && true'", None),
        ("echo '>' >=1", None),
    ],
)
def test_no_shell_reads_a_command(project, capsys, command, warning):
    assert run(project, f"name: a\n    command: {command}\n    expected: {{}}").ok
    said = capsys.readouterr().err
    assert warning in said if warning else not said


@pytest.mark.parametrize("key", ["timeout: .nan", "resources: {max_memory_mb: .nan}"])
def test_nan_is_no_limit(project, key):
    with pytest.raises(SymtestError, match=r"yaml:2: .* must be a number, not NaN"):
        run(project, f"{{name: a, command: echo, {key}, expected: {{}}}}")


@pytest.mark.parametrize("number", ["3.10", "010", "1_000", "12:30", "1.0e+3"])
def test_a_number_stays_as_it_was_written(project, number):
    command = "command: sh -c 'echo {v} $E'"
    entry = f"name: a\n    {command}\n    variables: {{v: {number}}}\n    env: {{E: {number}}}\n    expected: {{}}"
    (result,) = run(project, entry).results
    assert result.steps[0].outcomes[0].output.stdout == f"{number} {number}\n"


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("output_contains_not", "did you mean 'output_not_contains'"),
        ("outputNotMatches", "did you mean 'output_not_matches'"),
        ("output_contain", "did you mean 'output_contains'"),
        ("return_code_ne", "choose from"),
    ],
)
def test_advice_never_turns_a_check_round(project, key, advice):
    with pytest.raises(SymtestError, match=f"unknown key '{key}'; {advice}"):
        run(project, f"{{name: a, command: echo, expected: {{{key}: x}}}}")


def test_files_that_import_each_other_are_an_error_beside_other_tests(project):
    project.write("test_cases_a.yaml", "test_cases: [{import: test_cases_b.yaml}]")
    project.write("test_cases_b.yaml", "test_cases: [{import: test_cases_a.yaml}]")
    project.write("ok.txtar", "exec true\n")
    with pytest.raises(SymtestError, match="import cycle"):
        run_suite(project.folder)


def test_many_mistakes_are_all_named_but_only_the_first_get_advice(project, capsys):
    entries = (
        f"{{name: test{n}, command: echo, depends_on: [tesst0], expected: {{}}}}" for n in range(12)
    )
    run(project, *entries)
    said = capsys.readouterr().err
    assert (said.count("unknown test 'tesst0'"), said.count("did you mean")) == (12, 10)


def test_validate_follows_a_chain_between_writers_of_one_file(project):
    def entry(name, *needs):
        return f"  - {{name: {name}, command: echo, outputs: [o], depends_on: {list(needs)}, expected: {{}}}}\n"

    project.write(
        "test_cases.yaml",
        "test_cases:\n" + entry("b", "a") + entry("a") + entry("c", "b") + entry("d"),
    )
    assert project.symtest("validate").stdout.splitlines() == [
        "warning: test_cases.yaml:5: o is also an output of 'b'",
        "valid: 4 test(s) in 1 file(s)",
    ]
