import platform

import pytest

from symtest import SymtestError
from symtest.testing import run_suite


def statuses(project, cases):
    project.write("test_cases.yaml", "test_cases:\n" + "".join(f"- {case}\n" for case in cases))
    return [each["status"] for each in project.verdicts().values()]


def test_negative_checks(project):
    checks = {
        "output_not_contains: [pear, fig]": "passed",
        "output_not_contains: [pear, err]": "failed",
        "output_not_matches: '(?m)^rr'": "passed",
        "output_not_matches: '(?m)^er+$'": "failed",
    }
    cases = [
        f"{{name: {n}, command: sh -c 'echo out; echo err >&2', expected: {{{check}}}}}"
        for n, check in enumerate(checks)
    ]
    assert statuses(project, cases) == [*checks.values()]


def test_stdin_is_given_as_it_is_and_cwd_moves_only_the_command(project):
    project.write("in.txt", "from a file")
    project.write("sub/tool", "#!/bin/sh\ncat >out.txt\n")
    compares = "compare_files: [{actual: sub/out.txt, baseline: in.txt}]"
    cases = [
        "{name: text, command: wc -c, stdin: abc, expected: {output_matches: '^ *3$'}}",
        f"{{name: cwd, command: ./tool, cwd: sub, stdin: {{file: in.txt}}, expected: {{{compares}}}}}",
        "{name: steps, cwd: sub, steps: [{command: ls tool, expected: {return_code: 0}},"
        " {command: ls in.txt, cwd: ., expected: {return_code: 0}}]}",
        "{name: no file, command: cat, stdin: {file: gone}, expected: {}}",
        "{name: no folder, command: ls, cwd: gone, expected: {}}",
    ]
    assert statuses(project, cases) == ["passed"] * 3 + ["failed"] * 2


def test_the_first_baseline_that_exists_counts_and_an_update_creates_the_last(project):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: a
            command: sh -c "echo new >out.txt"
            expected: {compare_files: [{actual: out.txt, baseline: ["{platform}-{arch}.txt", any.txt]}]}
        """,
    )
    project.symtest("run", "--update-baseline", "--yes")
    assert (project / "any.txt").read_text() == "new\n"
    own = project.write(f"linux-{platform.machine()}.txt", "own\n")
    assert "-own" in project.symtest("run", exits=1).stdout
    project.symtest("accept", "--all")
    assert own.read_text() == "new\n"


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("expected: {output_not_contains: ['']}", "empty text"),
        ("expected: {output_not_matches: '('}", "invalid regex"),
        (
            "expected: {compare_files: [{actual: a, baseline: ['{os}.txt', b]}]}",
            "{os} has no value",
        ),
        ("expected: {}, stdin: {path: a}", "'file'"),
        ("expected: {}, execution: {strict: true}", "belongs directly under a case"),
        ("expected: {}, matrix: {n: [1, 2]}, exclude: [{n: 1}]", "put it under 'matrix'"),
        ("expected: {}, timeout: '{n}'", "'timeout' must be a number, not '{n}'"),
    ],
)
def test_a_mistake_is_an_error(project, keys, complaint):
    project.write("test_cases.yaml", f"test_cases:\n- {{name: a, command: echo, {keys}}}\n")
    with pytest.raises(SymtestError, match=f"test_cases.yaml:2: .*{complaint}"):
        run_suite(project.folder)
