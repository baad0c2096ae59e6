"""Ways in which a test with settings could have passed on a wrong result."""

import pytest

from symtest import SymtestError
from symtest.testing import run_suite

COMPARES = "expected: {compare_files: [{actual: out.txt, baseline: want.txt}]}"
BUILDS = "isolate: true, steps: [{command: 'true', expected: {}}, {%s, expected: {}}]"


@pytest.fixture
def results(project):
    project.write("symtest.yaml", "defaults: {strict: true}")
    project.write("want.txt", "a\n")
    project.write("bin/sort", "not executable")
    project.write("app", "#!/bin/sh\n")
    return lambda *args: run_suite(project.folder, *args).results


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("with path: build\nexec true", "there is no folder"),
        ("with path: bin\nexec sort", "bin/sort is passed over"),
        ("with path: bin\nshell true | sort", "bin/sort is passed over"),
        ("with path: bin\njob s start sort\njob s press ctrl-d\njob s wait", "bin/sort is passed"),
        ("shell no-such-program\nreturn code != 0", "a shell's code for a missing program"),
        ("with expected_failure: true\nshell no-such-program", "as for a missing program"),
        ("shell sort 'it's'\nreturn code == 2", "cannot run"),
        ("exec touch a.o\nfile *.o not exists", "not as a glob"),
        ("with matrix: {n: [1]}\nexec touch o-$n\nfile o-{n} not exists", "the variable is ${n}"),
        ('exec printf "ok\\nerror"\noutput not regex ^error', "start the regex with (?m)"),
        ("exec echo error: x\noutput not contains file f\n-- f --\nerror", "last line end"),
        (
            "with inputs: want.txt\nshell echo b | tee want.txt\noutput equals file want.txt",
            "has changed want.txt",
        ),
        ("exec true\noutput equals file absent", "embed an empty file of that name"),
    ],
)
def test_in_a_script(project, results, script, complaint):
    project.write("t.txtar", f"{script}\n")
    (result,) = results()
    assert result.status.fails_run and complaint in result.message


def test_a_link_to_a_program_that_was_not_built(project, results):
    (project / "bin/true").symlink_to("../build/true")
    (project / "bin/sort").unlink()
    project.write("t.txtar", "with path: bin\nexec true\n")
    (result,) = results()
    assert result.status.fails_run
    assert "bin/true is passed over, since it is a broken link" in result.message


def test_a_script_whose_interpreter_is_missing_is_not_called_missing(project, results):
    project.write("app", "#!/no/such/shell\n").chmod(0o755)
    project.write("t.txtar", "exec ${root}/app\n")
    (result,) = results()
    assert "the interpreter or loader that" in result.message


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        (BUILDS % "command: ./app", "no earlier step made ./app"),
        (BUILDS % "command: cat, stdin: {file: want.txt}", "no earlier step made want.txt"),
        ("command: pwd, expected: {output_not_matches: '${work}'}", "must not match"),
        ("command: pwd, expected: {output_not_contains: '${root}'}", "${root} has no value"),
        (
            "matrix: {word: [x]}, command: echo x, expected: {output_not_contains: '{wrod}'}",
            "no value",
        ),
        (
            f"matrix: {{n: [1, 2]}}, command: 'sh -c \"test {{n}} = 2 || echo a >out.txt\"', {COMPARES}",
            "may be stale",
        ),
        (
            f"isolate: true, retry_count: 1, command: 'sh -c \"test -e out.txt || ! echo a >out.txt\"', {COMPARES}",
            "may be stale",
        ),
    ],
)
def test_in_a_case(project, results, keys, complaint):
    project.write("test_cases.yaml", f"test_cases: [{{name: a, {keys}}}]")
    *earlier, result = results()
    assert result.status.fails_run and complaint in result.message
    assert not any(each.failures for each in earlier)


def test_variants_that_rewrite_one_file_within_a_tick_are_not_stale(project, results):
    case = f"name: a, matrix: {{n: {[*range(30)]}}}, command: cp want.txt out.txt, {COMPARES}"
    project.write("test_cases.yaml", f"test_cases: [{{{case}}}]")
    assert [each.message for each in results()] == [""] * 30


def test_in_a_btest(project, results):
    project.write("a/def.yaml", "steps: [a: [run: 'true', diff: result/out ../want.txt]]")
    project.write("a/source/out", "a\n")
    project.write(
        "b/def.yaml",
        "with: {matrix: {n: [x]}}\nsteps: [a: [shell: echo a >o, diff: 'result/o [own-$n,../want.txt]']]",
    )
    project.write("b/own-x", "other\n")
    stale, listed = results()
    assert "still the copy from source/" in stale.message and "differs from own-x" in listed.message


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"t.txtar": "with skip_unless: [linux, darwin]\nexec true"}, "never runs"),
        ({"t.txtar": "with skip_unless: env $HOME\nexec true"}, "env NAME"),
        (
            {
                "t.txtar": "include bug.txtar",
                "bug.txtar": "with expected_failure: true\nexec false",
            },
            "would excuse",
        ),
        (
            {
                "t.txtar": "exec true",
                "symtest.yaml": "extends: b.yaml",
                "b.yaml": "defaults:\n  strict:",
            },
            "b.yaml:2: 'strict' is empty",
        ),
        (
            {"test_cases.yaml": "test_cases: [{name: a, strict: true, timout: 1}]"},
            "did you mean 'timeout'",
        ),
    ],
)
def test_a_setting_that_would_be_lost_is_an_error(project, files, complaint):
    for name, text in files.items():
        project.write(name, text.encode())
    with pytest.raises(SymtestError, match=complaint):
        run_suite(project.folder)


def test_defaults_that_do_not_reach_a_test_are_warned_of(project):
    project.write("a/symtest.yml", "defaults: {strict: true}")
    project.write("b/symtest.yaml", "defaults: {strict: true}")
    project.write("b/sub/symtest.yaml", "txtar: {}")
    for folder in ("a", "b/sub"):
        project.write(f"{folder}/t.txtar", "exec true\n")
    warnings = project.symtest("run").stderr
    assert "name it symtest.yaml" in warnings and "hides the defaults of b/symtest.yaml" in warnings


def test_a_tests_own_word_wins(project):
    project.write("symtest.yaml", "defaults: {env: {A: set}, matrix: {m: [1, 2]}}")
    project.write("tool", '#!/bin/sh\ntest "${A-unset} $1" = "unset own"\n')
    own = "variables: {m: own}, skip_unless: exec tool, command: 'tool {m}', expected: {return_code: 0}"
    project.write(
        "test_cases.yaml",
        f"test_cases: [{{name: a, env: null, {own}}}, {{name: b, env: {{A: null}}, {own}}}]",
    )
    project.write(
        "t.txtar",
        "with env: {A: null}\nwith matrix: {m: [own]}\nwith inputs: tool\nwith skip_unless: exec ./tool\nexec ./tool $m\nreturn code == 0\n",
    )
    project.write(
        "b/def.yaml", "with: {env: null, matrix: null}\nsteps: [a: [run: '../../tool ${work}']]"
    )
    found = project.verdicts("--env=work=own", exits=0)
    assert [each["status"] for each in found.values()] == ["passed"] * 4


def test_notes_and_flags_from_before_there_were_settings_keep_their_meaning(project):
    project.install(
        "old",
        """
        from symtest import hookimpl

        @hookimpl
        def symtest_add_arguments(parser):
            parser.add_argument("--lax", dest="strict", action="store_false")
            parser.add_argument("--secret", default="text")
        """,
        {"hook:old": ""},
    )
    project.write(
        "test_cases.yaml",
        "path: /opt\ntest_cases: [{name: a, patch: 1, input: x, command: 'false', expected: {}}]",
    )
    project.symtest("run", "--secret=a b")
    project.symtest("run", "--strict", exits=1)


def test_an_update_of_several_strict_variants_is_confirmed(project):
    project.write(
        "t.txtar",
        "with strict: true\nwith matrix: {n: [1, 2]}\nexec echo $n\ncompare @stdout ${root}/g$n\n",
    )
    assert project.symtest("run", "--update-baseline", "--yes").stderr == ""
    assert (project / "g2").read_text() == "2\n"
