import subprocess
import sys

import pytest


def run(project, *args, exits=0):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *args],
        cwd=project.folder,
        env=project.environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == exits, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def suite(project):
    project.write("pytest.ini", "[pytest]\naddopts = -p symtest_pytest --strict-markers\n")
    project.write(
        "a.txtar", "tags smoke\nexec echo new\noutput equals file want\n-- want --\nold\n"
    )
    project.write("b.btest/def.yaml", "tags: smoke\nsteps:\n  - s:\n      - run: echo\n")
    project.write("b.btest/source/test_not_mine.py", "raise SystemExit")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: second, depends_on: [first], command: cat made, tags: [skip], expected: {return_code: 0}}
          - {name: first, command: touch made, tags: [slow-one], expected: {return_code: 0}}
          - {name: known, command: "false", expected_failure: true, expected: {return_code: 0}}
        """,
    )
    return project


def test_it_is_off_until_asked_for(suite):
    (suite / "pytest.ini").unlink()
    assert "no tests ran" in run(suite, "--ignore=b.btest", exits=5)


@pytest.mark.parametrize("args", [(), ("-n2",)])
def test_all_three_formats_are_items(suite, args):
    said = run(suite, *args, exits=1)
    assert "1 failed, 3 passed, 1 xfailed" in said
    assert "a.txtar:3: output does not equal the file want" in said and "+new" in said


def test_selecting_and_updating(suite):
    assert "1 passed" in run(suite, "-k", "second")
    assert "1 passed" in run(suite, "-m", "slow_one")
    assert "1 passed" in run(suite, "b.btest")
    assert "left to pytest" in run(suite, "--symtest-args=--tags=smoke", exits=4)
    assert "2 passed" in run(suite, "-m", "smoke", "--symtest-args=--update-baseline -y")
    assert (suite / "a.txtar").read_text().endswith("new\n")


def test_an_invalid_spec_is_a_collection_error(suite):
    suite.write("c.txtar", "exce true")
    assert "c.txtar:1: unknown word 'exce'" in run(suite, exits=2)


def test_python_tests_get_fixtures_and_their_logs(suite):
    suite.write(
        "symtest.yaml",
        """
        fixtures:
          web: {type: service, command: [python3, -m, http.server, "${port}", -b, 127.0.0.1], ready: {http: /}}
        """,
    )
    suite.write(
        "test_web.py",
        """
        import urllib.request
        def test_it(symtest_fixture):
            urllib.request.urlopen(symtest_fixture("web").variables()["url"] + "/nowhere")
        """,
    )
    assert '"GET /nowhere' in run(suite, "test_web.py", exits=1).partition("log of web")[2]


def chain(project, length, first="true"):
    lines = [f"  - {{name: t0, command: '{first}', expected: {{return_code: 0}}}}"]
    for n in range(1, length):
        lines.append(f"  - {{name: t{n}, command: 'true', depends_on: [t{n - 1}], expected: {{}}}}")
    project.write("test_cases.yaml", "\n".join(["test_cases:", *lines]))


def test_the_end_of_a_long_chain(project):
    chain(project, 1200)
    assert "1 passed, 1199 deselected" in run(project, "-p", "symtest_pytest", "-k", "t1199")


def test_a_failed_dependency_shows_even_if_it_was_not_selected(project):
    chain(project, 3, first="false")
    assert "1 failed, 2 skipped" in run(project, "-p", "symtest_pytest", exits=1)
    said = run(project, "-p", "symtest_pytest", "-k", "t2", exits=1)
    assert "1 failed, 2 deselected" in said and "return code is 1, expected 0" in said


def test_plugins_see_the_same_run_as_under_the_command(suite):
    suite.write("symtest.yaml", "plugins: {load: [local.py]}")
    suite.write(
        "local.py",
        """
        from symtest import hookimpl
        @hookimpl
        def symtest_plan(cases):
            cases[:] = [case for case in cases if case.format == "cases"]
        @hookimpl
        def symtest_finish(report):
            print("ran", *sorted(result.case.name for result in report.results))
        """,
    )
    said = run(suite)
    assert "2 passed, 2 deselected, 1 xfailed" in said and "ran first known second" in said


def test_namesakes_are_separate_items_for_xdist(project):
    case = "  - {name: t, command: '%s', expected: {return_code: 0}}\n"
    project.write("test_cases.yaml", "test_cases:\n" + case % "true" + case % "false")
    said = run(project, "-p", "symtest_pytest", "-n1", "--dist=loadfile", exits=1)
    assert "1 failed, 1 passed" in said and "FAILED test_cases.yaml::t#2" in said


def test_a_loader_from_the_project_file_is_asked_about_the_files_beside_it(project):
    project.write("symtest.yaml", "plugins: {load: [local.py]}")
    project.write(
        "local.py",
        """
        import symtest_steps as steps
        from symtest import Case, Loader, Location, Step
        class Programs(Loader):
            def claims(self, path):
                return path.suffix == ".program"
            def load(self, path, name, suite):
                place = Location(str(path), 1)
                calls = steps.run([path.stem], place, text=path.stem), steps.must_exit_with(0, place)
                return [Case(name, place, (Step("run", calls),))]
        """,
    )
    project.write("false.program", "")
    assert "1 failed" in run(project, "-p", "symtest_pytest", exits=1)


def test_an_imported_case_file_is_not_also_a_suite(project):
    project.write("test_cases.yaml", "test_cases: [{import: test_cases_more.yaml}]")
    project.write("test_cases_more.yaml", "test_cases: [{name: t, command: 'true', expected: {}}]")
    assert "1 passed" in run(project, "-p", "symtest_pytest")


def test_a_broken_project_file_is_named(suite):
    suite.write("symtest.yaml", "fixture: {}")
    assert "symtest.yaml:1: unknown key 'fixture'" in run(suite, exits=2)


@pytest.mark.parametrize(
    ("words", "message"),
    [("--varr x", "unrecognized arguments: --varr"), ("--max-slowdown 2", "give --against")],
)
def test_a_wrong_option_is_a_usage_error(suite, words, message):
    said = run(suite, f"--symtest-args={words}", exits=4)
    assert message in said and "INTERNALERROR" not in said


def test_the_errors_and_warnings_of_an_xdist_worker_reach_the_main_process(project):
    project.write("t.txtar", "exec echo new\nstdout equals file w\n-- w --\nold\n")
    project.write("symtest.yaml", "plugins: {load: [local.py]}")
    project.write(
        "local.py",
        """
        from symtest import hookimpl
        @hookimpl
        def symtest_begin(context):
            context.session.defer(lambda: open("missing"))
        """,
    )
    options = "--symtest-args=--changed --update-baseline -y"
    said = run(project, "-p", "symtest_pytest", "-n1", options, exits=1)
    assert "symtest: teardown failed" in said and "symtest: warning: --changed" in said
    assert "cannot see another's updates" in said


def test_an_update_that_is_undone_after_its_item_passed_fails_the_run(project):
    script = "with matrix: {n: [new, old]}\nexec echo $n\nstdout equals file w\n-- w --\nold\n"
    project.write("t.txtar", script)
    said = run(
        project, "-vv", "-p", "symtest_pytest", "--symtest-args=--update-baseline -y", exits=1
    )
    assert "t.txtar[n=new] fails after all" in said
    assert "t.txtar::t.txtar[n=old] PASSED" in said
    assert (project / "t.txtar").read_text() == script


UPDATING = "-p", "symtest_pytest", "--symtest-args=--update-baseline -y"


def test_an_update_that_does_not_hold_is_warned_of(project):
    project.write("t.txtar", "exec date +%N\noutput equals file w\n-- w --\nold\n")
    assert "still fails after its update" in run(project, *UPDATING)


def test_an_update_names_a_deselected_test_that_shares_the_baseline(project):
    project.write("w", "old\n")
    for name in ("first", "second"):
        project.write(f"{name}.txtar", f"exec echo {name}\ncompare @stdout ${{root}}/w\n")
    project.write("symtest.yaml", "{}")
    said = run(project, "-k", "first", *UPDATING)
    assert "'second.txtar' uses" in said and "is not in this run" in said
