"""`--against` in each format. The program prints the first digit of a variable."""

import pytest

from symtest import Status, SymtestError
from symtest.testing import run_suite

IN_ENV = "  env: {X: '${x}'}\n"
SPECS = {
    "btest": {
        "a.btest/def.yaml": """
            steps:
              - s:
                  - shell: echo ${x} | cut -c1 >out
                  - diff: result/out reference/out
        """
    },
    "btest with a bare name": {
        "a.btest/def.yaml": """
            isolate: true
            steps:
              - s:
                  - run: printf %.1s $x
                  - diff: "@stdout reference/out"
        """
    },
    "btest variable": {
        ".bfan/config.yaml": "env: {variables: {x: '7'}}\n",
        "a.btest/source/show.sh": "printf '%.1s\\n' $x\n",
        "a.btest/def.yaml": """
            steps:
              - s:
                  - run: sh show.sh
                  - diff: result/transcript.s reference/transcript.s
        """,
    },
    "script": {"a.txtar": "exec printf %.1s $x\noutput equals file want\n-- want --\nstale\n"},
    "script with vars": {
        "symtest.yaml": "txtar: {vars: {x: 7}}\ndefaults: {retry_count: 1}\n",
        "a.txtar": "exec printf %.1s $x\ncompare @stdout want.txt\n-- want.txt --\n",
    },
    "strict script": {
        "symtest.yaml": "defaults: {strict: true}\n",
        "a.txtar": "exec printf %.1s $x\nreturn code == 0\noutput equals file want\n-- want --\n",
    },
    "script with a file beside it": {
        "a.txtar": "exec printf %.1s $x\noutput equals file ${root}/none.txt\n"
    },
    "script with a pattern": {
        "a.txtar": "exec printf %.1s $x\noutput matches file want\n-- want --\n[..]\n"
    },
    "testscript": {
        "symtest.yaml": "testscript: {files: '*.txt'}\n",
        "a.txt": "exec printf %.1s $x\ncmp stdout want\n-- want --\nstale\n",
    },
    "testscript command": {
        "symtest.yaml": "testscript: {files: '*.txt', commands: {show: [printf, '%.1s', '${x}']}}",
        "a.txt": "show\ncmp stdout want\n-- want --\nstale\n",
    },
    "script command": {
        "symtest.yaml": "txtar: {commands: {show: [printf, '%.1s', '${x}']}}",
        "a.txtar": "show\noutput equals file want\n-- want --\n",
    },
    "cram": {
        "symtest.yaml": f"cram:\n{IN_ENV}",
        "a.t": b"  $ echo $X | cut -c1; echo pid $$\n  stale\n  pid * (glob)\n  $ false\n  [1]\n",
    },
    "markdown": {
        "symtest.yaml": f"markdown:\n  files: a.md\n{IN_ENV}",
        "a.md": "```console\n$ pwd; echo $X | cut -c1\n```\n",
    },
}


def one(project, new, old, *flags):
    (result,) = run_suite(project.folder, f"--var=x={new}", f"--against=x={old}", *flags).results
    return result


def write(project, files):
    return {name: project.write(name, text).read_bytes() for name, text in files.items()}


@pytest.mark.parametrize("spec", SPECS)
def test_a_format(project, spec):
    written = write(project, SPECS[spec])
    same = one(project, 11, 12)
    assert (same.status, same.message, same.warnings) == (Status.PASSED, "", ())
    assert one(project, 11, 11).status is Status.PASSED
    for flags in ((), ("-j2", "--execution-mode=process")):
        wrong = one(project, 21, 12, *flags)
        assert (wrong.status, wrong.proposals) == (Status.FAILED, ())
        assert "reference run" in wrong.message and 0 < wrong.duration < 60
    assert written == {name: (project / name).read_bytes() for name in written}
    with pytest.raises(SymtestError, match="no selected test uses the variable 'y'"):
        one(project, 11, 12, "--against=y=1")


def test_a_shells_own_variable_is_no_use(project):
    project.write("a.t", b"  $ echo $x ${x}\n")
    with pytest.raises(SymtestError, match="no selected test uses"):
        one(project, 1, 2)


def test_a_variable_that_no_flag_can_set_is_refused(project):
    project.write("a.txtar", "exec echo $root\noutput equals file want\n-- want --\n")
    with pytest.raises(SymtestError, match="no selected test uses"):
        run_suite(project.folder, "--against=root=/old")


def test_two_missing_programs_do_not_agree(project):
    write(project, {"symtest.yaml": f"cram:\n{IN_ENV}", "a.t": b"  $ ./$X 2>/dev/null\n"})
    result = one(project, "new", "old")
    assert result.status is Status.ERROR and "exited 127" in result.message


def test_an_embedded_file_is_no_result(project):
    project.write("a.txtar", "exec true $x\ncompare out want\n-- out --\n1\n-- want --\n1\n")
    assert "out was not written by the reference run" in one(project, 1, 2).message


def test_a_check_that_only_one_side_makes_is_an_error(project):
    project.write("symtest.yaml", "testscript: {files: '*.txt'}\n")
    project.write("a.txt", "exec echo $x\n[exec:$x] cmp stdout want\n-- want --\n")
    for new, old in (("sh", "no-such-program"), ("no-such-program", "sh")):
        result = one(project, new, old)
        assert result.status is Status.ERROR and "this check" in result.message
