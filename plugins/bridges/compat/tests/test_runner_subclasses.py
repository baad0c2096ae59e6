"""What a program overrides or changes on a runner decides the run, or is refused."""

import dataclasses
import json
import os
import pickle
import sys
import threading

import pytest

from symtest import BaseSetup, Case, EnvironmentSetup, SymtestError, TestCase, api
from symtest.core import ParallelRunner
from symtest.core.base_runner import BaseRunner
from symtest.core.test_case import TestStep
from symtest.runners import JSONRunner, ParallelJSONRunner

PYTHON = f'"{sys.executable}"'.replace("\\", "/")
WRITES_NEW = "open('got.txt', 'w', encoding='utf-8').write('new')"
COMPARED = {"compare_files": [{"actual": "got.txt", "baseline": "want.txt"}]}
SETUP = {"environment_variables": {"STAGE": "inside"}}


def python(code="print(1)", **keys):
    return {"command": PYTHON, "args": ["-c", code], "expected": {"return_code": 0}} | keys


def suite(project, setup=None, **cases):
    cases = cases or {"one": python(tags=["a"]), "two": python("print(2)", tags=["b"])}
    entries = [{"name": name, **entry} for name, entry in cases.items()]
    project.write("t.json", json.dumps({"setup": setup, "test_cases": entries}))
    return "t.json", project.folder


def statuses(runner):
    return {each["name"]: each["status"] for each in runner.results["details"]}


def loaded(*arguments, **options):
    runner = JSONRunner(*arguments, **options)
    runner.load_test_cases()
    return runner


class RejectsTwo:
    def run_single_test(self, case):
        result = super().run_single_test(case)
        if "2" in result["output"]:
            result.update(status="failed", message="it printed 2", mine=case.args[-1])
        return result


class Strict(RejectsTwo, JSONRunner):
    pass


class StrictInParallel(RejectsTwo, ParallelJSONRunner):
    pass


@pytest.mark.parametrize("mode", ["serial", "thread", "process"])
def test_an_overridden_run_single_test_decides_the_verdict(project, mode):
    where = suite(project)
    runner = Strict(*where) if mode == "serial" else StrictInParallel(*where, 2, mode)
    assert runner.run_tests() is False
    assert statuses(runner) == {"one": "passed", "two": "failed"}
    assert (runner.results["passed"], runner.results["failed"]) == (1, 1)
    (two,) = (each for each in runner.results["details"] if each["name"] == "two")
    assert (two["message"], two["mine"], two["stdout"]) == ("it printed 2", "print(2)", "2\n")


def test_dependants_and_last_failed_go_by_the_override(project):
    where = suite(project, one=python(), two=python("print(2)"), three=python(depends_on=["two"]))
    runner = Strict(*where)
    runner.run_tests()
    assert statuses(runner) == {"one": "passed", "two": "failed", "three": "skipped"}
    again = Strict(*where, last_failed=True)
    again.run_tests()
    assert statuses(again)["two"] == "failed" and "one" not in statuses(again)


def test_a_method_assigned_to_a_runner_or_its_class_counts_too(project, monkeypatch):
    runner = JSONRunner(*suite(project))
    runner.run_single_test = lambda case: {"status": "failed"}
    assert not runner.run_tests() and runner.results["failed"] == 2
    monkeypatch.setattr(JSONRunner, "run_single_test", lambda self, case: {"status": "timeout"})
    runner = JSONRunner(*suite(project))
    assert not runner.run_tests() and set(statuses(runner).values()) == {"timeout"}


def test_an_override_may_excuse_a_failure(project):
    class Lenient(JSONRunner):
        def run_single_test(self, case):
            assert threading.current_thread() is threading.main_thread()
            return super().run_single_test(case) | {"status": "passed"}

    assert Lenient(*suite(project, bad=python("exit(3)"))).run_tests() is True


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda case: None, "returned None"),
        (lambda case: {"status": "ok"}, "returned {'status': 'ok'}"),
        (lambda case: 1 / 0, "raised ZeroDivisionError"),
        (lambda case: sys.exit(0), "raised SystemExit"),
        (lambda case: setattr(case, "expected_failure", False), "in load_test_cases"),
    ],
)
def test_an_override_with_no_verdict_is_an_error_that_nothing_excuses(project, answer, said):
    runner = JSONRunner(*suite(project, one=python(expected_failure=True)))
    runner.run_single_test = answer
    assert runner.run_tests() is False
    assert said in runner.results["details"][0]["message"]


def test_expected_failure_applies_after_the_override(project):
    known = {"expected_failure": True}
    runner = Strict(
        *suite(
            project,
            by_override=python("print(2)", **known),
            by_engine=python("exit(1)", **known),
            mended=python(**known),
            missing=python(command="no-such-program", **known),
        )
    )
    assert runner.run_tests() is False
    assert statuses(runner) == {
        "by_override": "xfailed",
        "by_engine": "xfailed",
        "mended": "xpassed",
        "missing": "failed",
    }


@pytest.mark.parametrize(("printed", "passes", "kept"), [(1, True, "new"), (2, False, "old")])
def test_a_baseline_is_updated_only_if_the_override_passes_the_test(project, printed, passes, kept):
    baseline = project.write("want.txt", "old")
    case = python(f"{WRITES_NEW}; print({printed})", expected=COMPARED)
    runner = Strict(*suite(project, one=case), update_baseline=True)
    assert runner.run_tests() is passes
    assert baseline.read_text(encoding="utf-8") == kept
    assert runner.results["details"][0]["baseline_updated"] == (["want.txt"] if passes else [])


def test_an_override_may_change_the_case_that_it_passes_on(project):
    class Changing(JSONRunner):
        def run_single_test(self, case):
            case.args.append("extra")
            case.env["WHO"] = case.name
            return super().run_single_test(case)

    code = "import os, sys; print(sys.argv[1], os.environ['WHO'], os.environ['STAGE'], input())"
    runner = Changing(*suite(project, SETUP, one=python(code, stdin="typed\n")))
    for _ in range(2):
        assert runner.run_tests()
        assert runner.results["details"][0]["output"] == "extra one inside typed\n"


def test_what_an_override_adds_is_masked(project):
    runner = JSONRunner(*suite(project, one=python(env={"KEY": "hunter2222"}, secrets=["KEY"])))
    runner.run_single_test = lambda case: {"status": "failed", "message": case.env["KEY"]}
    assert not runner.run_tests()
    assert runner.results["details"][0]["message"] == "***"


class Sums:
    def load_test_cases(self):
        self.test_cases = [
            TestCase("right", args=[1, 2], expected={"sum": 3}, tags=["quick"]),
            TestCase("wrong", args=[1, 2], expected={"sum": 4}),
            TestCase("known", args=[1], expected={"sum": 4}, expected_failure=True),
            TestCase("later", args=[], expected={"sum": 0}, depends_on=["wrong"]),
        ]

    def run_single_test(self, test_case):
        holds = sum(test_case.args) == test_case.expected["sum"]
        return {"name": test_case.name, "status": "passed" if holds else "failed"}


@pytest.mark.parametrize("base", [BaseRunner, ParallelRunner])
def test_a_runner_of_its_own_gets_filters_dependencies_and_expected_failures(project, base):
    custom = type("Custom", (Sums, base), {})
    runner = custom("sums.toml", project.folder)
    assert runner.config_path == project.folder / "sums.toml"
    assert runner.run_tests() is False
    assert statuses(runner) == {
        "right": "passed",
        "wrong": "failed",
        "known": "xfailed",
        "later": "skipped",
    }
    runner = custom("sums.toml", project.folder, test_case_tag_filter=["quick"])
    assert runner.run_tests() is True
    assert [case.name for case in runner.test_cases] == ["right"]


def test_a_runner_that_loads_nothing_does_not_pass(project):
    with pytest.raises(TypeError, match="run_single_test"):
        BaseRunner("x")
    empty = type("Empty", (Sums, BaseRunner), {"load_test_cases": lambda self: None})
    assert empty("x", project.folder).run_tests() is False


def test_a_loader_of_its_own_may_leave_the_running_to_symtest(project):
    class Own(JSONRunner):
        def load_test_cases(self):
            steps = [TestStep.from_flat(**python()), python("exit(4)")]
            self.test_cases = [TestCase("flat", **python()), TestCase("stepped", steps=steps)]

    runner = Own("own.toml", project.folder)
    assert runner.run_tests() is False
    assert statuses(runner) == {"flat": "passed", "stepped": "failed"}
    assert runner.results["details"][1]["failed_step"] == 2


@pytest.mark.parametrize(
    ("case", "said"),
    [
        (TestCase("typo", **python(expected={"return_cod": 1})), "return_cod"),
        (TestCase("idle"), "no 'command'"),
        (TestCase("loop", **python(depends_on=["loop"])), "cycle"),
        (TestCase("lossy", **python(outputs=["want.txt"], expected=COMPARED)), "is a baseline"),
        ({"name": "plain"}, "must be a TestCase"),
    ],
)
def test_a_case_made_in_python_is_checked_like_one_in_a_file(project, case, said):
    runner = loaded(*suite(project))
    runner.test_cases.append(case)
    with pytest.raises(SystemExit, match=said):
        runner.run_tests()


def test_changes_to_test_cases_hold_until_the_next_load(project):
    runner = loaded(*suite(project))
    runner.test_cases[0].expected["output_contains"] = ["absent"]
    runner.test_cases[1:] = [TestCase("added", **python())]
    for _ in range(2):
        assert runner.run_tests() is False
        assert statuses(runner) == {"one": "failed", "added": "passed"}
    runner.load_test_cases()
    assert runner.run_tests() is True
    assert list(statuses(runner)) == ["one", "two"]


def test_a_loaded_step_or_field_may_be_changed(project):
    stepped = {"steps": [python(), python()], "expected": {"output_contains": ["1"]}}
    runner = loaded(*suite(project, steps=stepped, slow=python("import time; time.sleep(60)")))
    first, second = runner.test_cases
    assert [step.args for step in first.all_steps] == [["-c", "print(1)"]] * 2
    first.steps[1].args[1] = "exit(5)"
    second.timeout, second.name = 0.1, "hurried"
    assert runner.run_tests() is False
    assert statuses(runner) == {"steps": "failed", "hurried": "timeout"}
    assert runner.results["details"][0]["return_code"] == 5


def test_changes_that_cannot_be_honoured_are_refused(project):
    runner = JSONRunner(*suite(project))
    runner.test_cases.append(TestCase("early", **python()))
    with pytest.raises(SymtestError, match="call it first"):
        runner.run_tests()

    runner = loaded(*suite(project, each=python(matrix={"n": [1, 2]})))
    runner.test_cases[0].args = ["-V"]
    with pytest.raises(SystemExit, match="cannot change 'args'"):
        runner.run_tests()

    runner = loaded(*suite(project))
    runner.test_cases[0].steps[0].timeout = 1
    with pytest.raises(SystemExit, match="change those on the test"):
        runner.run_tests()

    runner = JSONRunner(*suite(project))
    runner.run_single_test = lambda case: runner.test_cases.append(case) or {"status": "passed"}
    with pytest.raises(SymtestError, match="while they run"):
        runner.run_tests()


def test_a_run_tests_of_its_own_may_run_each_case(project):
    runner = loaded(*suite(project, one=python(), two=python("exit(1)", expected_failure=True)))
    assert [runner.run_single_test(c)["status"] for c in runner.test_cases] == ["passed", "failed"]


def test_test_cases_holds_only_what_a_run_chose(project):
    runner = loaded(*suite(project), test_case_filter=["two"])
    assert [case.name for case in runner.test_cases] == ["one", "two"]
    assert runner.run_tests() is True
    assert [case.name for case in runner.test_cases] == ["two"]
    runner.test_case_filter = ["one"]
    assert runner.run_tests() and list(statuses(runner)) == ["one"]
    runner.test_case_filter = ["neither"]
    assert runner.run_tests() is False and runner.test_cases == []


def test_a_loaded_case_is_a_case_with_the_fields_of_a_test_case(project):
    entry = python(command=f"{PYTHON} -I", args=["-c", "{code}"], expected_failure=True)
    (case,) = loaded(*suite(project, one=entry), variables={"code": "exit(1)"}).test_cases
    assert os.path.samefile(case.command, sys.executable)
    assert (case.args, case.expected) == (["-I", "-c", "exit(1)"], {"return_code": 0})
    assert case.expected_failure and case.is_single_command
    assert isinstance(case, Case) and pickle.loads(pickle.dumps(case)) == case
    report = api.run([dataclasses.replace(case, name="again")], workspace=project.folder)
    assert [(each.case.name, each.status) for each in report.results] == [("again", "xfailed")]


def test_other_formats_still_run(project):
    project.write("a.txtar", f"exec {PYTHON} -c print(2)\nreturn code == 0\n")
    assert JSONRunner("a.txtar", project.folder).run_tests() is True
    assert Strict("a.txtar", project.folder).run_tests() is False


def test_the_message_of_a_failed_sequence_names_the_step(project):
    runner = JSONRunner(*suite(project, s={"steps": [python(), python("exit(1)"), python()]}))
    assert runner.run_tests() is False
    message = runner.results["details"][0]["message"]
    assert message == "Failed at step 2/3: return code is 1, expected 0"


def test_the_files_setup_is_in_setup_manager_once_and_may_be_changed(project):
    code = "import os; print(os.environ.get('STAGE'))"
    runner = loaded(*suite(project, SETUP, one=python(code)))

    def printed():
        assert runner.run_tests() and "STAGE" not in os.environ
        return runner.results["details"][0]["output"]

    assert printed() == "inside\n"
    (setup,) = runner.setup_manager.setups
    assert isinstance(setup, EnvironmentSetup) and setup.config == SETUP
    setup.config["environment_variables"]["STAGE"] = "changed"
    assert printed() == "changed\n"
    runner.setup_manager.setups.clear()
    assert printed() == "None\n"


def test_an_overridden_load_setup_from_config_gets_the_file_and_its_setup_may_add_a_test(project):
    class Adding(BaseSetup):
        def setup(self):
            runner.test_cases.append(TestCase(f"after {self.config['count']}", **python("exit(1)")))

    class Own(JSONRunner):
        def load_setup_from_config(self, config):
            self.setup_manager.add_setup(Adding({"count": len(config["test_cases"])}))

    runner = Own(*suite(project))
    assert runner.run_tests() is False
    assert statuses(runner) == {"one": "passed", "two": "passed", "after 2": "failed"}


def test_a_runner_that_has_run_can_be_pickled(project):
    runner = ParallelJSONRunner(*suite(project, SETUP))
    assert runner.run_tests()
    copied = pickle.loads(pickle.dumps(runner))
    assert copied.results == runner.results and copied.run_tests()


SHOWS_STAGE = "import os; print(os.environ['STAGE'])"


@pytest.mark.parametrize("setup", [None, SETUP])
def test_an_override_may_change_the_environment_of_its_test(project, monkeypatch, setup):
    class Runner(JSONRunner):
        def run_single_test(self, case):
            with monkeypatch.context() as patch:
                patch.setenv("STAGE", case.name)
                return super().run_single_test(case)

    runner = Runner(*suite(project, setup, one=python(SHOWS_STAGE), two=python(SHOWS_STAGE)))
    assert runner.run_tests()
    assert [each["output"].strip() for each in runner.results["details"]] == ["one", "two"]


def test_a_later_setup_beats_the_files(project):
    runner = loaded(*suite(project, SETUP, one=python(SHOWS_STAGE)))
    runner.setup_manager.add_setup(EnvironmentSetup({"environment_variables": {"STAGE": "later"}}))
    assert runner.run_tests() and runner.results["details"][0]["output"].strip() == "later"


@pytest.mark.parametrize(
    ("attribute", "value", "message"),
    [("update_baseline", False, "differs from want.txt"), ("workspace", "..", "cannot change")],
)
def test_an_overrides_change_of_an_option_is_honoured_or_refused(
    project, attribute, value, message
):
    class Runner(JSONRunner):
        def run_single_test(self, case):
            setattr(self, attribute, value)
            return super().run_single_test(case)

    baseline = project.write("want.txt", "old")
    runner = Runner(
        *suite(project, one=python(WRITES_NEW, expected=COMPARED)), update_baseline=True
    )
    assert not runner.run_tests() and message in runner.results["details"][0]["message"]
    assert baseline.read_text() == "old"


def test_a_setup_may_not_change_the_options(project):
    class Freeze(BaseSetup):
        def setup(self):
            runner.update_baseline = False

    baseline = project.write("want.txt", "old")
    arguments = suite(project, one=python(WRITES_NEW, expected=COMPARED))
    runner = JSONRunner(*arguments, update_baseline=True)
    runner.setup_manager.add_setup(Freeze())
    with pytest.raises(SymtestError, match="a setup has changed the runner's options"):
        runner.run_tests()
    assert baseline.read_text() == "old"


def test_a_filter_may_be_one_name_and_ends_when_it_is_cleared(project):
    runner = JSONRunner(*suite(project), test_case_filter="two")
    runner.run_tests()
    assert statuses(runner) == {"two": "passed"}
    runner.test_cases[0].timeout, runner.test_case_filter = 50, None
    runner.run_tests()
    assert statuses(runner) == {"one": "passed", "two": "passed"}
