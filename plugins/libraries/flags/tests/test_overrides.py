import json
from argparse import Namespace

import pytest

from symtest import Session, SymtestError, api
from symtest_flags import Flags, Overrides


def overrides(**options):
    with Session(options=Namespace(**options)) as session:
        return Overrides.of(session)


def test_commas_separate_assignments_but_a_value_may_hold_one():
    given = overrides(env=["A=1, B = 2", "CPUS=0,1,C=x=y", r"D=a=1\,b=2"], var=["LIST=a,b=c"])
    assert given.environment == {"A": "1", "B": "2", "CPUS": "0,1", "C": "x=y", "D": "a=1,b=2"}
    assert given.variables == {"LIST": "a,b=c"}


@pytest.mark.parametrize("text", ["NOVALUE", "=1", "x,A=1"])
def test_an_assignment_needs_a_name(text):
    with pytest.raises(SymtestError, match="--env takes NAME=VALUE"):
        overrides(env=[text])


def test_a_flag_that_the_command_lacks_has_its_default():
    with Session(options=Namespace(output_format="json", repeat=None)) as session:
        flags = Flags.of(session)
    assert (flags.stdout_is_taken, flags.repeat, flags.forgetful) == (True, 1, False)


@pytest.fixture
def suite(project):
    """Each test passes only if BIN is `new` and MODE is `fast`, against what its spec says."""
    project.write("symtest.yaml", "txtar: {vars: {BIN: old}}")
    project.write(
        "t.txtar", "exec echo $BIN\noutput equals new\nexec printenv MODE\noutput equals fast\n"
    )
    case = {
        "name": "case",
        "variables": {"BIN": "old"},
        "env": {"MODE": "slow"},
        "command": "sh -c 'echo {BIN} $MODE'",
        "expected": {"output_contains": ["new fast"]},
    }
    project.write("test_cases.json", json.dumps({"test_cases": [case]}))
    project.write(".bfan/config.yaml", "env: {variables: {BIN: old, MODE: slow}}")
    project.write(
        "b.btest/def.yaml",
        """
        steps:
          - s:
              - run: echo ${BIN} $BIN
              - shell: echo $BIN; printenv MODE
              - diff: result/transcript.s reference/${BIN}
        """,
    )
    project.write("b.btest/reference/new", "new new\nnew\nfast\n")
    return project


@pytest.mark.parametrize("mode", [(), ("-j2", "--execution-mode=process")])
def test_var_and_env_reach_every_format(suite, mode):
    assert "3 passed" in suite.symtest("run", ".", "--var=BIN=new", "--env=MODE=fast", *mode).stdout


@pytest.mark.parametrize("flag", ["--var=BIN=new", "--env=MODE=fast"])
def test_neither_does_the_work_of_the_other(suite, flag):
    said = suite.symtest("run", ".", flag, exits=1).stdout
    assert "3 failed" in said and said.count(flag) == 3


def test_they_work_from_python(suite):
    cases = api.load(".", variables={"BIN": "new"}, workspace=suite.folder)
    report = api.run(cases, workspace=suite.folder, env=["MODE=fast"])
    assert [result.status for result in report.results] == ["passed"] * 3


def test_variables_given_too_late_are_not_dropped_in_silence(suite):
    cases = api.load(".", var="BIN=new", env={"MODE": "fast"}, workspace=suite.folder)
    with pytest.warns(UserWarning, match="variables take effect when tests are loaded"):
        assert api.run(cases, workspace=suite.folder, var={"BIN": "other"}).ok


def test_a_value_is_not_filled_in_again(suite):
    suite.write("t.txtar", "exec echo $A\noutput equals '$${B} $$B'\n")
    case = {
        "name": "t",
        "command": "/bin/echo",
        "args": ["{A}"],
        "expected": {"output_matches": r"^\$.B} \$B$"},
    }
    suite.write("test_cases.json", json.dumps({"test_cases": [case]}))
    suite.write(
        "b.btest/def.yaml", "steps: [s: [run: 'echo ${A}', diff: result/transcript.s reference/a]]"
    )
    suite.write("b.btest/reference/a", "${B} $B\n")
    assert "3 passed" in suite.symtest("run", ".", "--var=A=${B} $B", "--var=B=b").stdout


def test_var_reaches_the_options_of_a_diff(project):
    project.write(
        "b.btest/def.yaml",
        "steps: [s: [run: echo 1.5, diff: 'result/transcript.s reference/a atol=${TOL}']]",
    )
    project.write("b.btest/reference/a", "1.0\n")
    project.symtest("run", "--var=TOL=0.6")
    assert "1.25 times the tolerance" in project.symtest("run", "--var=TOL=0.4", exits=1).stdout
