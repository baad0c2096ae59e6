"""The program cannot touch the expected side, and an actual file is this attempt's own."""

import json
import os
import subprocess
import sys
import time

import pytest

from symtest import SymtestError
from symtest.testing import run_suite


def compares(actual="out.txt", baseline="want.txt", **options):
    return {"compare_files": [{"actual": actual, "baseline": baseline, **options}]}


def case(line, name="a", **keys):
    return {"name": name, "command": "sh", "args": ["-c", line], "expected": compares(), **keys}


def run(project, *cases, flags=()):
    project.write("test_cases.json", json.dumps({"test_cases": cases}))
    return run_suite(project.folder, ".", *flags).results


def warnings(result):
    return " ".join(warning.message for warning in result.warnings)


def test_a_program_that_overwrites_its_baseline_fails_and_the_content_is_kept(project):
    project.write("want.txt", "right\n")
    (result,) = run(project, case("echo wrong | tee out.txt want.txt"))
    assert result.status == "failed"
    assert "want.txt was changed while the test ran" in result.message
    assert not result.proposals
    (kept,) = (project / ".symtest/overwritten").iterdir()
    assert kept.read_text() == "right\n"


@pytest.mark.parametrize("harm", ["echo b >want/f", "echo b >want/new", "rm want/f"])
def test_nor_may_it_change_a_baseline_folder(project, harm):
    project.write("want/f", "a\n")
    (result,) = run(project, case(f"{harm}; cp -r want out", expected=compares("out", "want")))
    assert "was changed while the test ran" in result.message


def test_nor_a_btests_reference(project):
    project.write("t.btest/reference/o", "right\n")
    actions = "[{shell: echo wrong | tee o ../reference/o}, {diff: result/o reference/o}]"
    project.write("t.btest/def.yaml", f"steps: [{{s: {actions}}}]")
    (result,) = run_suite(project.folder).results
    assert "reference/o was changed while the test ran" in result.message


def test_a_change_is_told_although_the_check_is_never_reached(project):
    project.write("want.txt", "right\n")
    first = {"command": "sh -c 'echo wrong >want.txt; exit 1'", "expected": {"return_code": 0}}
    (result,) = run(project, {"name": "a", "steps": [first], "expected": compares()})
    assert "want.txt was changed while the test ran" in result.failures[-1].message


def test_a_test_that_makes_both_sides_passes_with_a_warning(project):
    for _ in range(2):
        (result,) = run(project, case("echo same >want.txt; echo same >out.txt"))
        assert result.status == "passed"
        assert "the test itself writes its baseline" in warnings(result)
        time.sleep(0.02)


@pytest.mark.parametrize(
    "check",
    [
        "compare in.txt want.txt",
        "file in.txt equals file want.txt",
        "file in.txt contains file ./want.txt",
        "output not equals file want.txt",
    ],
)
def test_a_program_cannot_overwrite_an_embedded_baseline(project, check):
    spoil = 'exec sh -c "for f in *.txt; do echo junk > $$f; done"'
    project.write("t.txtar", f"{spoil}\n{check}\n-- in.txt --\ninput\n-- want.txt --\nright\n")
    (result,) = run_suite(project.folder).results
    assert result.message.startswith("the test has changed want.txt")


def test_nor_add_to_an_embedded_folder(project):
    project.write(
        "t.txtar", 'exec sh -c "echo x >want/b; cp -r want out"\ncompare out want\n-- want/a --\n'
    )
    assert run_suite(project.folder).results[0].message.startswith("the test has changed want/b")


def test_a_script_may_name_its_sides_the_other_way_round(project):
    project.write("t.txtar", "exec cp a b\nfile a equals file b\n-- a --\nnew\n-- b --\nold\n")
    assert run_suite(project.folder).ok


@pytest.mark.parametrize("output", ["gold/r.txt", "g.txt", "link.txt"])
def test_outputs_delete_no_baseline_of_any_spec(project, output):
    kept = [project.write("gold/r.txt", "keep"), project.write("g.txt", "keep")]
    (project / "link.txt").symlink_to("g.txt")
    project.write("t.txtar", "exec true\noutput equals file ${root}/g.txt\n")
    with pytest.raises(SymtestError, match=f"{output} is a baseline"):
        run(project, case("true", outputs=[output], expected=compares("out", "gold")))
    assert all(path.exists() for path in kept)


def test_a_retry_does_not_see_what_a_failed_attempt_wrote(project):
    project.write("want.txt", "x\n")
    line = "sh -c 'test -f once && exit 0; touch once; echo x >out.txt; exit 1'"
    steps = [
        {"command": "touch early", "expected": {}},
        {"command": line, "expected": {"return_code": 0, **compares()}},
    ]
    entry = {"name": "a", "retry_count": 1, "steps": steps}
    (result,) = run(project, entry | {"outputs": ["out.txt", "early"]})
    assert "out.txt does not exist" in result.message
    assert (project / "early").exists()
    (project / "once").unlink()
    (result,) = run(project, entry)
    assert "out.txt was not written by this attempt" in warnings(result)


def test_a_file_of_an_earlier_run_is_doubted(project):
    project.write("want.txt", "x\n")
    project.write("out.txt", "x\n")
    time.sleep(0.03)
    assert "out.txt was not written by this attempt" in warnings(run(project, case("true"))[0])
    assert warnings(run(project, case("echo x >out.txt"))[0]) == ""


@pytest.mark.parametrize("declared", [["out.txt"], []])
def test_cases_that_write_one_file_take_turns(project, declared):
    project.write("a.txt", "a\n")
    project.write("b.txt", "b\n")
    results = run(
        project,
        case(
            "echo a >out.txt; sleep 0.3", "a", outputs=declared, expected=compares(baseline="a.txt")
        ),
        case(
            "sleep 0.1; echo b >out.txt", "b", outputs=declared, expected=compares(baseline="b.txt")
        ),
        flags=["-j2"],
    )
    assert [result.status for result in results] == ["passed", "passed"]


def test_two_runs_of_one_btest_take_turns(project):
    project.write("a.btest/reference/o", "good\n")
    actions = "[{shell: echo $WHO >o; sleep $D}, {diff: result/o reference/o}]"
    project.write("a.btest/def.yaml", f"steps: [{{a: {actions}}}]")
    words = [sys.executable, "-m", "symtest", "run", "--env=WHO=BUG,D=1"]
    with subprocess.Popen(words, cwd=project.folder, stdout=subprocess.DEVNULL) as wrong:
        while wrong.poll() is None and not (project / "a.btest/result/o").exists():
            time.sleep(0.01)
        assert run_suite(project.folder, "--env=WHO=good,D=0").ok
        assert wrong.wait() == 1


@pytest.mark.parametrize(
    "check", ["compare pipe want", "file pipe equals ''", "file want equals file pipe"]
)
def test_a_pipe_is_no_file(project, check):
    project.write("t.txtar", f"exec mkfifo pipe\n{check}\n-- want --\n")
    assert "pipe is a pipe, a socket or a device" in run_suite(project.folder).results[0].message


@pytest.mark.parametrize(
    "baseline", ["{refs}/r.txt", "${REFS}/r.txt", "$REFS/r.txt", "/no-such-refs/r.txt"]
)
def test_no_baseline_is_created_under_an_unfilled_variable(project, baseline):
    entry = case("echo 1 >out.txt", expected=compares(baseline=baseline))
    (result,) = run(project, entry, flags=["--update-baseline", "-y"])
    assert result.status == "failed"
    assert not os.path.exists(project / baseline)


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"command": "no-such-program"}, "error"),
        ({"expected": compares(baseline="missing.txt")}, "error"),
        ({"expected": compares("missing.txt", "missing-too.txt")}, "error"),
        ({"expected": compares(baseline="broken.json", type="json")}, "error"),
        ({"expected": compares("broken.json")}, "xfailed"),
        ({"expected": compares("missing.txt")}, "xfailed"),
        ({"expected": compares()}, "xfailed"),
        ({"args": ["-c", "sleep 9"], "timeout": 0.1}, "xfailed"),
    ],
)
def test_an_expected_failure_excuses_only_a_wrong_result(project, keys, status):
    project.write("want.txt", "1\n")
    project.write("broken.json", "{")
    assert run(project, case("echo 2 >out.txt", expected_failure=True, **keys))[0].status == status


@pytest.mark.parametrize("flags", [(), ("--update-baseline", "-y")])
def test_a_baseline_that_an_earlier_test_wrote_is_doubted(project, flags):
    project.write("want.txt", "good\n")
    spoiler = case("echo spoilt >want.txt", "spoiler", expected={"return_code": 0})
    results = run(project, spoiler, case("echo spoilt >out.txt"), flags=flags)
    assert "want.txt was written earlier in this run" in warnings(results[1])
    results = run(project, spoiler, case("echo spoilt >out.txt", depends_on=["spoiler"]))
    assert warnings(results[1]) == ""


@pytest.mark.parametrize(("build", "is_doubted"), [("true", True), ("echo x >out.txt", False)])
def test_a_dependency_vouches_only_for_a_file_written_in_this_run(project, build, is_doubted):
    project.write("want.txt", "x\n")
    project.write("out.txt", "x\n")
    time.sleep(0.03)
    results = run(project, case(build, "build", expected={}), case("true", depends_on=["build"]))
    assert ("may be stale" in warnings(results[1])) is is_doubted


def test_scripts_take_turns_with_a_file_outside_their_folders(project):
    for name, line in (
        ("a", "echo bad >${root}/o; sleep 0.3"),
        ("b", "sleep 0.1; echo good >${root}/o"),
    ):
        project.write(f"{name}.txtar", f'exec sh -c "{line}"\nfile ${{root}}/o equals good\n')
    results = run_suite(project.folder, "-j2").results
    assert {each.case.name: each.status for each in results} == {
        "a.txtar": "failed",
        "b.txtar": "passed",
    }


def test_a_run_waits_for_another_that_judges_the_folder_above_its_file(project):
    project.write("gold/x.txt", "good\n")
    slow = case("mkdir out; echo bad >out/x.txt; sleep 1", "tree", expected=compares("out", "gold"))
    quick = case("echo good >out/x.txt", "file", expected=compares("out/x.txt", "gold/x.txt"))
    project.write("test_cases.json", json.dumps({"test_cases": [slow, quick]}))
    words = [sys.executable, "-m", "symtest", "run", "-ttree"]
    with subprocess.Popen(words, cwd=project.folder, stdout=subprocess.DEVNULL) as wrong:
        while wrong.poll() is None and not (project / "out/x.txt").exists():
            time.sleep(0.01)
        assert run_suite(project.folder, "-tfile").ok
        assert wrong.wait() == 1


def test_what_noclean_keeps_is_doubted(project):
    for name in ("reference", "result"):
        project.write(f"t.btest/{name}/o", "good\n")
    project.write("t.btest/def.yaml", "steps: [{s: [{diff: result/o reference/o}]}]")
    time.sleep(0.03)
    assert "may be stale" in warnings(run_suite(project.folder, "--noclean").results[0])


def test_a_folder_that_is_yet_to_be_made_takes_a_trees_options(project):
    project.write(
        "t.txtar",
        'exec sh -c "cp -r want out; touch out/a.log"\ncompare out want ignore=*.log\n-- want/f --\n',
    )
    assert run_suite(project.folder).ok


def test_what_a_tree_ignores_may_change_in_its_baseline(project):
    project.write("want/f", "a\n")
    line = "cp -r want out; mkdir want/cache; touch want/cache/x"
    (result,) = run(project, case(line, expected=compares("out", "want", ignore=["cache"])))
    assert (result.status, warnings(result)) == ("passed", "")


def test_a_run_within_a_test_does_not_wait_for_that_test(project):
    project.write("want.txt", "x\n")
    project.write("inner.json", json.dumps({"test_cases": [case("echo x >out.txt")]}))
    assert (
        run(project, case(f"{sys.executable} -m symtest run inner.json", timeout=60))[0].status
        == "passed"
    )


def test_a_test_may_judge_more_files_than_can_be_open(project):
    project.write("want.txt", "")
    expected = {"compare_files": [{"actual": str(n), "baseline": "want.txt"} for n in range(100)]}
    project.write(
        "test_cases.json",
        json.dumps({"test_cases": [case("touch $(seq 0 99)", expected=expected)]}),
    )
    subprocess.run(
        "ulimit -n 64; symtest run",
        shell=True,
        cwd=project.folder,
        env=project.environment,
        check=True,
    )


def test_both_sides_are_filtered_alike_whatever_their_names(project):
    project.write("want.golden", "2024-01-02 03:04:05,123 INFO,x\n")
    expected = compares("out.csv", "want.golden", filters=["timestamps"])
    assert run(project, case("cp want.golden out.csv", expected=expected))[0].status == "passed"
