"""Patterns in each format and in `symtest compare`, as a user meets them."""

import json

import pytest

from symtest import Status
from symtest.testing import run_suite

UPDATE = "--update-baseline", "--yes"
PROGRAM = 'echo "pid $$ of ${1:-shop}"; echo noise; echo more noise; echo total 3\n'
PATTERN = "pid [..] of ${name}\n...\ntotal 3\n"


def test_patterns_survive_an_update(project):
    script = """
        exec sh -c "echo pid $$$$; echo noise; echo more noise; echo total {}"
        return code == 0
        stdout matches file want
        -- want --
        pid [..]
        ...
        total 3
        """
    project.write("t.txtar", script.format(3))
    assert run_suite(project.folder).ok
    spec = project.write("t.txtar", script.format(4))
    assert not run_suite(project.folder).ok
    project.symtest("accept", "--all")
    assert spec.read_text().endswith("-- want --\npid [..]\n...\ntotal 4\n")
    assert run_suite(project.folder).ok


def in_a_case(project, **options):
    files = [{"actual": "out", "baseline": "want", "type": "pattern", **options}]
    case = {"name": "t", "command": "sh -c 'sh shop.sh >out'", "expected": {"compare_files": files}}
    project.write("test_cases.json", json.dumps({"test_cases": [case]}))
    return project / "want"


def in_a_btest(project):
    project.write(
        "t/def.yaml",
        """
        steps:
          - s:
              - run: sh ../../shop.sh
              - diff: result/transcript.s want type=pattern
        """,
    )
    return project / "t/want"


def by_the_operator(project):
    project.write("t.txtar", "exec sh ${root}/shop.sh\nstdout matches file ${root}/want\n")
    return project / "want"


def by_a_scripts_compare(project):
    lines = 'exec sh -c "sh ${root}/shop.sh >out"\ncompare out ${root}/want type=pattern\n'
    project.write("t.txtar", lines)
    return project / "want"


@pytest.mark.parametrize("spec", [in_a_case, in_a_btest, by_the_operator, by_a_scripts_compare])
def test_every_format_matches_fails_and_updates(project, spec):
    project.write("shop.sh", PROGRAM)
    (want := spec(project)).write_text(PATTERN)
    assert run_suite(project.folder, "--var=name=shop").ok
    assert not run_suite(project.folder, "--var=name=[..]").ok
    project.write("shop.sh", PROGRAM.replace("total 3", "total 4; echo '[..]'; echo ..."))
    assert not run_suite(project.folder, "--var=name=shop").ok
    assert run_suite(project.folder, "--var=name=shop", *UPDATE).ok
    assert want.read_text() == PATTERN.replace("3", "4\n${[..]}\n${...}")
    assert run_suite(project.folder, "--var=name=shop").ok


@pytest.mark.parametrize("spec", [in_a_case, in_a_btest, by_the_operator])
def test_a_new_baseline_names_the_working_folder(project, spec):
    project.write("shop.sh", 'echo "wrote $(pwd)/a"\n')
    want = spec(project)
    assert run_suite(project.folder, *UPDATE).ok
    assert want.read_text().splitlines()[-1] == "wrote ${work}/a"
    assert run_suite(project.folder).ok


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_an_update_keeps_the_way_that_the_baseline_was_saved(project, encoding):
    project.write("given", "pid 7\nnoise\ntotal 4\n".encode(encoding))
    project.write("shop.sh", "cat given\n")
    saved = "\ufeffpid [..]\r\n...\r\ntotal {}\r\n"
    (want := in_a_case(project, encoding=encoding)).write_bytes(saved.format(3).encode(encoding))
    assert run_suite(project.folder, *UPDATE).ok
    assert want.read_bytes() == saved.format(4).encode(encoding)


@pytest.mark.parametrize("spec", [in_a_case, by_the_operator])
def test_a_misspelt_variable_is_an_error_and_proposes_nothing(project, spec):
    project.write("shop.sh", PROGRAM)
    (want := spec(project)).write_text(PATTERN)
    (result,) = run_suite(project.folder, "--var=nmae=shop", *UPDATE).results
    assert result.status is Status.ERROR
    assert "want, line 1: unknown variable 'name'" in result.message
    assert want.read_text() == PATTERN


def run_script(project, *lines):
    project.write("t.txtar", "".join(f"{line}\n" for line in lines))
    (result,) = run_suite(project.folder).results
    return result


@pytest.mark.parametrize(
    ("printed", "check", "passes"),
    [
        ("took 5 ms", "matches took [..] ms", True),
        ("took 5 ms", "matches took [..]", True),
        ("took 5 ms", "matches took", False),
        ("took 5 ms", "not matches took [..] s", True),
        ("took 5 ms", "not matches took [..] ms", False),
        ("cost $$5 $${x}", "matches cost $$[..] $${x}", True),
        ("[..] a", "matches $first [..]", True),
    ],
)
def test_an_inline_pattern(project, printed, check, passes):
    lines = f"exec echo {printed}", r"capture_re first \S+", f"output {check}"
    assert run_script(project, *lines).status is (Status.PASSED if passes else Status.FAILED)


def test_a_captured_value_is_never_a_wildcard(project):
    lines = "exec echo [..]", "capture_re seen .+", "exec echo other", "output matches ${seen}"
    assert run_script(project, *lines).status is Status.FAILED


@pytest.mark.parametrize(
    ("check", "warning"),
    [
        ("matches ...", "matches anything"),
        ("not matches error: [..]", "a line of output does match that pattern"),
    ],
)
def test_a_check_that_could_not_fail_gets_a_warning(project, check, warning):
    result = run_script(project, r'exec printf "ok\nerror: disk\n"', f"output {check}")
    assert [each.location.line for each in result.warnings if warning in each.message] == [2]


def test_on_the_command_line(project):
    project.write("want", PATTERN)
    project.write("got", "pid 7 of shop\nnoise\ntotal 3\n")
    command = "compare", "want", "got", "--file-type=pattern"
    project.symtest(*command, "--var=name=shop")
    assert "+pid 7 of shop" in project.symtest(*command, "--var=name=bar", exits=1).stdout
    assert "unknown variable 'name'" in project.symtest(*command, exits=2).stderr


def test_quoting_does_not_let_a_secret_into_a_pattern(project):
    project.environment["TOKEN"] = "Zq7${Kp2[..]Wx9"
    script = "exec printenv TOKEN\nstdout matches file want\n-- want --\nold [..]\n"
    spec = project.write("t.txtar", script)
    done = project.symtest("run", "--secret=TOKEN", *UPDATE, exits=1)
    assert "Kp2" not in done.stdout + done.stderr
    assert spec.read_text() == script


def test_a_refused_update_says_why_and_changes_nothing(project):
    script = "exec echo ok 5\nfilter drop [0-9]\nstdout matches file want\n-- want --\nok [..]\n"
    spec = project.write("t.txtar", script)
    (result,) = run_suite(project.folder, *UPDATE).results
    assert "no update of want is proposed" in result.failures[0].message
    assert (result.status, spec.read_text()) == (Status.FAILED, script)
