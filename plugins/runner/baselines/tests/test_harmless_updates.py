"""An update is one transaction, never from a crash and never at another test's cost."""

import json
import os

import pytest

from symtest import Baseline, SymtestError
from symtest.testing import run_suite
from symtest_baselines import apply, propose


def case(name, line, actual="out.txt", baseline="want.txt", **expected):
    expected["compare_files"] = [{"actual": actual, "baseline": baseline}]
    return {"name": name, "command": "sh", "args": ["-c", line], "expected": expected}


def update(project, *cases, flags=("--update-baseline", "-y")):
    project.write("test_cases.json", json.dumps({"test_cases": cases}))
    return run_suite(project.folder, *flags)


def tree(folder):
    paths = sorted(folder.rglob("*"))
    return {
        str(path.relative_to(folder)): os.readlink(path)
        if path.is_symlink()
        else path.is_dir() or path.read_text()
        for path in paths
    }


@pytest.mark.parametrize("ending", ["kill -SEGV $$", "sh -c 'kill -ABRT $$'; exit $?"])
@pytest.mark.parametrize("flags", [("--update-baseline", "-y"), ()])
def test_a_crash_proposes_nothing(project, ending, flags):
    want = project.write("want.txt", "good\n")
    (result,) = update(project, case("a", f"echo partial >out.txt; {ending}"), flags=flags).results
    assert "died of SIG" in result.failures[-1].message
    assert not result.proposals
    assert want.read_text() == "good\n"


def test_a_crash_that_the_test_is_about_does(project):
    want = project.write("want.txt", "old\n")
    assert update(project, case("a", "echo new >out.txt; kill -ABRT $$", return_code=-6)).ok
    assert want.read_text() == "new\n"


def test_an_unchecked_exit_code_is_told(project):
    (result,) = update(project, case("a", "echo new >out.txt; exit 3")).results
    assert result.updated == ("want.txt",)
    assert result.warnings[0].message.endswith("exited 3")


@pytest.mark.parametrize("colours", [("red", "blue"), ("blue", "red"), ("blue", "green")])
def test_tests_that_disagree_leave_their_baseline_alone(project, colours):
    want = project.write("want.txt", "red\n")
    report = update(
        project, *(case(each, f"echo {each} >{each}.txt", f"{each}.txt") for each in colours)
    )
    assert "give each test a baseline of its own" in report.results[-1].failures[-1].message
    assert want.read_text() == "red\n"
    assert not any(result.updated for result in report.results)


def test_even_if_the_one_that_objects_fails_for_another_reason_too(project):
    want = project.write("want.txt", "red\n")
    cases = case("a", "echo blue >a", "a"), case("b", "echo red >b; exit 1", "b", return_code=0)
    assert [result.status for result in update(project, *cases).results] == ["failed", "failed"]
    assert want.read_text() == "red\n"


def test_so_do_repeats_that_disagree(project):
    want = project.write("want.txt", "red\n")
    flags = "--update-baseline", "-y", "--repeat=2"
    report = update(project, case("a", "echo x >>out.txt"), flags=flags)
    assert all("its runs want different" in each.failures[-1].message for each in report.results)
    assert want.read_text() == "red\n"


def test_a_baseline_that_is_also_an_input_is_told(project):
    project.write(
        "t.txtar", "exec tr -d a-z\nstdin file in\nstdout equals file in\n-- in --\nprecious\n"
    )
    (result,) = run_suite(project.folder).results
    assert result.warnings[0].message == "in is also an input, which an update would change"


def test_tests_that_agree_update_it(project):
    want = project.write("want.txt", "red\n")
    cases = (case(name, f"echo blue >{name}.txt", f"{name}.txt") for name in "abc")
    assert update(project, *cases, flags=("--update-baseline", "-y", "-j3")).ok
    assert want.read_text() == "blue\n"


def test_a_test_that_shares_it_and_does_not_run_is_named(project):
    cases = (case(name, "echo blue >out.txt") for name in "ab")
    (result,) = update(project, *cases, flags=("--update-baseline", "-y", "-ta")).results
    assert result.warnings[0].message == "'b' uses want.txt too, and is not in this run"


def test_a_link_that_became_a_folder(project):
    for name in ("gold/a.txt", "gold/z.txt", "elsewhere/f.txt"):
        project.write(name, "old\n")
    (project / "gold/sub").symlink_to("../elsewhere")
    line = "mkdir -p out/sub; echo new | tee out/sub/f.txt out/a.txt out/z.txt"
    assert update(project, case("a", line, "out", "gold")).ok
    assert tree(project / "gold") == tree(project / "out")
    assert tree(project / "elsewhere") == {"f.txt": "old\n"}


def test_a_folder_that_became_a_link(project):
    project.write("gold/sub/f.txt", "old\n")
    project.write("elsewhere/f.txt", "other\n")
    assert update(
        project, case("a", "mkdir -p out; ln -sfn ../elsewhere out/sub", "out", "gold")
    ).ok
    assert tree(project / "gold") == {"sub": "../elsewhere"}
    assert tree(project / "elsewhere") == {"f.txt": "other\n"}


def test_a_file_that_cannot_be_written_undoes_the_others(project, context):
    project.write("gold/a", "old").chmod(0o640)
    project.write("gold/z", "a file, where a folder is needed")
    before = tree(project / "gold")
    names = ("a", "new/deep/b", "z/c")
    changes = [
        propose(context, Baseline(str(project / "gold" / name)), name, b"new") for name in names
    ]
    with pytest.raises(SymtestError, match="cannot write the baseline"):
        apply(changes, {})
    assert tree(project / "gold") == before
    assert (project / "gold/a").stat().st_mode & 0o777 == 0o640


def test_a_read_only_store_is_spared(project):
    blob = project.write("store/blob", "1\n")
    blob.chmod(0o444)
    (project / "want.txt").symlink_to("store/blob")
    (result,) = update(project, case("a", "echo 2 >out.txt")).results
    assert "which is read-only" in result.failures[-1].message
    assert blob.read_text() == "1\n"


@pytest.mark.parametrize(("line", "holds"), [("cat * | cksum", False), ("cat a | cksum", True)])
def test_an_update_that_does_not_hold_is_told(project, capsys, line, holds):
    project.write(
        "t.txtar", f'exec sh -c "{line}"\nstdout equals file want\n-- a --\na\n-- want --\n'
    )
    assert run_suite(project.folder, "--update-baseline", "-y").results[0].updated
    assert ("still fails after its update" not in capsys.readouterr().err) is holds


def comparing(name, line, *pairs):
    entry = case(name, line)
    entry["expected"]["compare_files"] = [
        {"actual": a, "baseline": b, **more} for a, b, more in pairs
    ]
    return entry


def test_an_update_does_not_break_another_check_of_its_test(project):
    want = project.write("want.txt", "old\n")
    pairs = ("1.txt", "want.txt", {}), ("2.txt", "want.txt", {})
    (result,) = update(project, comparing("a", "echo old >1.txt; echo new >2.txt", *pairs)).results
    assert "two checks want different content" in result.failures[-1].message
    assert want.read_text() == "old\n"


def test_two_checks_of_one_result_may_differ(project):
    want = project.write("want.txt", "same\nold\n")
    pairs = ("o.txt", "want.txt", {"end_line": 1}), ("o.txt", "want.txt", {})
    assert update(project, comparing("a", "echo same >o.txt; echo new >>o.txt", *pairs)).ok
    assert want.read_text() == "same\nnew\n"


def test_an_update_that_relied_on_an_undone_one_is_undone(project):
    files = [project.write(name, "old\n") for name in "xyz"]
    report = update(
        project,
        comparing("a", "echo new >a", ("a", "x", {}), ("a", "y", {})),
        comparing("b", "echo new >b", ("b", "x", {}), ("b", "z", {})),
        comparing("c", "echo old >c", ("c", "y", {})),
    )
    assert [result.status for result in report.results] == ["failed"] * 3
    assert [file.read_text() for file in files] == ["old\n"] * 3


def test_repeats_of_a_script_agree_on_its_update(project):
    script = project.write("t.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n")
    assert run_suite(project.folder, "--update-baseline", "-y", "--repeat=2").ok
    assert script.read_text().endswith("new\n")
