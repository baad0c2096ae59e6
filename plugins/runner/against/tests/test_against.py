"""`--against` in case files, and each way in which two runs could agree by accident."""

import json
import sys

import pytest

from symtest import Status, SymtestError
from symtest.testing import run_suite

CSV = {"actual": "out.csv", "baseline": "none.csv"}
SAME = ("--var=solver=same", "--against=solver=old")
WRONG = ("--var=solver=wrong", "--against=solver=old")


@pytest.fixture(autouse=True)
def solvers(project):
    for name, value in {"old": "1.0", "same": "1.0000001", "wrong": "1.5"}.items():
        project.write(f"{name}.sh", f'printf "x\\n{value}\\n" >out.csv\n')
    project.write("broken.sh", "echo no licence; exit 9\n")
    project.write("idle.sh", "true\n")


def case(command="sh {solver}.sh", compare=CSV, **keys):
    expected = {"return_code": 0, "compare_files": [compare]}
    return {"name": "a", "command": command, "expected": expected, **keys}


def write(project, *cases):
    project.write("test_cases.json", json.dumps({"test_cases": cases}))


def one(project, *flags):
    (result,) = run_suite(project.folder, *flags).results
    return result


def statuses(project, *flags):
    return {each.case.name: each.status for each in run_suite(project.folder, *flags).results}


def test_two_builds_are_compared_with_no_stored_baseline(project):
    write(project, case())
    assert (one(project, *SAME).status, one(project, *SAME).warnings) == (Status.PASSED, ())
    wrong = one(project, *WRONG)
    assert (wrong.status, wrong.proposals) == (Status.FAILED, ())
    assert wrong.message == "out.csv differs from the reference run's out.csv"
    assert not (project / "none.csv").exists()


def test_a_stored_baseline_plays_no_part(project):
    write(project, case())
    project.write("none.csv", "x\n1.5\n")
    assert one(project, *SAME).status is Status.PASSED
    assert one(project, *WRONG).status is Status.FAILED
    assert (project / "none.csv").read_text() == "x\n1.5\n"


def test_a_failed_reference_is_an_error_that_names_the_side(project):
    write(project, case())
    result = one(project, "--var=solver=same", "--against=solver=broken")
    assert result.status is Status.ERROR
    assert result.message.startswith("the reference run failed: ")
    assert "| no licence" in result.message


def test_a_crash_of_the_reference_counts_though_its_code_is_unchecked(project):
    project.write("crash.sh", ". ./old.sh; kill -SEGV $$\n")
    write(project, case(expected={"compare_files": [CSV]}))
    result = one(project, "--var=solver=same", "--against=solver=crash")
    assert result.status is Status.ERROR and "died of" in result.message


def test_a_file_that_a_side_did_not_write_fails_that_side(project):
    write(project, case())
    project.write("out.csv", "x\n1.0\n")
    new = one(project, "--var=solver=idle", "--against=solver=old")
    assert (new.status, new.message) == (Status.FAILED, "out.csv was not written by the new run")
    old = one(project, "--var=solver=same", "--against=solver=idle")
    assert old.status is Status.ERROR and "not written by the reference run" in old.message


def test_the_new_run_does_not_find_what_the_reference_wrote(project):
    project.write("touch.sh", "touch out.csv\n")
    write(project, case())
    flags = "--var=solver=touch", "--against=solver=old"
    assert one(project, *flags).status is Status.FAILED
    project.write("out.csv", "x\n7\n")
    assert one(project, *flags).status is Status.FAILED
    assert (project / "out.csv").read_text() == "x\n7\n"


def test_a_copy_from_inputs_is_no_result(project):
    project.write("out.csv", "x\n1.0\n")
    write(project, case(isolate=True, inputs=["*.sh", "out.csv"]))
    assert one(project, *SAME).status is Status.PASSED
    assert "not written" in one(project, "--var=solver=idle", "--against=solver=old").message


@pytest.mark.parametrize(
    "keys",
    [
        {"command": "sh old.sh"},
        {"command": "sh old.sh", "name": "{solver}"},
        {"command": "sh old.sh", "compare": {**CSV, "baseline": "{solver}.csv"}},
        {"command": "sh -c 'sh old.sh $solver'"},
    ],
)
def test_a_variable_that_reaches_no_command_is_an_error(project, keys):
    write(project, case(**keys))
    with pytest.raises(SymtestError, match="no selected test uses the variable 'solver'"):
        one(project, *WRONG)


def test_each_name_needs_a_use_among_the_selected_tests(project):
    write(project, case(), case("sh old.sh", name="b"))
    with pytest.raises(SymtestError, match="'sovler'"):
        one(project, *SAME, "--against=sovler=old")
    with pytest.raises(SymtestError, match="'solver'"):
        one(project, *SAME, "-tb")
    _, other = run_suite(project.folder, *SAME).results
    assert "both runs are the same" in other.warnings[0].message


def test_equal_values_are_allowed(project):
    write(project, case(variables={"solver": "old"}))
    assert one(project, "--against=solver=old").status is Status.PASSED


def test_a_shard_need_not_use_the_variable(project):
    write(project, case(), case("sh old.sh", name="b"))
    found = statuses(project, *WRONG, "--shard=1/2") | statuses(project, *WRONG, "--shard=2/2")
    assert found == {"a": Status.FAILED, "b": Status.PASSED}


def test_a_build_that_another_test_makes_is_refused(project):
    build = {"name": "build", "command": "cp {solver}.sh built.sh", "expected": {"return_code": 0}}
    write(project, build, case("sh built.sh", depends_on=["build"]))
    _, result = run_suite(project.folder, *WRONG).results
    assert result.status is Status.ERROR and "only through 'build'" in result.message
    write(project, build, case("sh built.sh {solver}", depends_on=["build"]))
    _, result = run_suite(project.folder, *WRONG).results
    assert "what the new run of 'build' has left" in result.warnings[0].message


@pytest.mark.parametrize("flags", [["--resume"], ["--update-baseline", "--yes"]])
def test_flags_that_cannot_go_with_it(project, flags):
    write(project, case())
    with pytest.raises(SymtestError, match=f"cannot go with {flags[0]}"):
        one(project, *SAME, *flags)


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_tests_that_share_a_file_run_in_parallel(project, mode):
    write(project, case(), case("sh old.sh {solver}", name="b"), case(name="c"))
    found = statuses(project, *WRONG, "-j2", f"--execution-mode={mode}")
    assert found == {"a": Status.FAILED, "b": Status.PASSED, "c": Status.FAILED}


def test_variants_are_paired_though_the_variable_is_in_their_names(project):
    stdout = {"actual": "@stdout", "baseline": "none.txt"}
    matrix = {"solver": ["old", "wrong"], "n": [1, 2]}
    write(project, case("echo {solver} {n}", stdout, matrix=matrix))
    assert statuses(project, "--against=solver=old") == {
        "a[solver=old,n=1]": Status.PASSED,
        "a[solver=old,n=2]": Status.PASSED,
        "a[solver=wrong,n=1]": Status.FAILED,
        "a[solver=wrong,n=2]": Status.FAILED,
    }


def test_a_variant_that_the_reference_lacks_is_an_error(project):
    for name in ("new/a", "new/b", "old/b", "old/c"):
        project.write(f"{name}.inp", name[-1])
    stdout = {"actual": "@stdout", "baseline": "none.txt"}
    write(project, case("cat {path}", stdout, each="{decks}/*.inp"))
    found = statuses(project, "--var=decks=new", "--against=decks=old")
    assert found == {"a[a]": Status.ERROR, "a[b]": Status.PASSED}


def test_a_step_is_retried_against_the_same_reference(project):
    project.write("flaky.sh", "if [ -e tried ]; then sh same.sh; else sh wrong.sh; fi; touch tried")
    write(project, case(retry_count=1))
    assert one(project, "--var=solver=flaky", "--against=solver=old").flaky


def test_an_expected_failure_is_about_the_stored_baseline(project):
    write(project, case(expected_failure=True))
    assert one(project, *SAME).status is Status.PASSED
    assert one(project, "--var=solver=same", "--against=solver=broken").status is Status.ERROR


def test_a_folder(project):
    for name in ("old", "same", "wrong"):
        project.write(f"{name}-tree.sh", f"mkdir -p out/in; cd out/in; sh ../../{name}.sh; >log")
    project.write("part-tree.sh", "cd out/in; sh ../../same.sh")
    write(project, case("sh {solver}-tree.sh", {"actual": "out", "baseline": "none"}))
    assert one(project, *SAME).status is Status.PASSED
    assert one(project, *WRONG).status is Status.FAILED
    part = one(project, "--var=solver=part", "--against=solver=old")
    assert part.message == "out/in/log was not written by the new run"


@pytest.mark.parametrize("baseline", ["none.csv", "none.csv.gz", "none.csv.xz"])
def test_a_compressed_file(project, baseline):
    compare = {"actual": "out.csv.gz", "baseline": baseline, "rtol": 1e-5}
    write(project, case("sh -c 'sh {solver}.sh; gzip -f out.csv'", compare))
    assert one(project, *SAME).status is Status.PASSED
    assert one(project, *WRONG).status is Status.FAILED


def h5_case(project, script):
    project.write("make.py", f"import h5py, os, sys\nvalue = float(sys.argv[1])\n{script}\n")
    write(project, case(f"{sys.executable} make.py {{x}}", {"actual": "u.h5", "baseline": "n.h5"}))


def test_hdf5(project):
    h5_case(project, "h5py.File('u.h5', 'w')['u'] = [value]")
    assert one(project, "--var=x=1.0000001", "--against=x=1").status is Status.PASSED
    assert one(project, "--var=x=1.5", "--against=x=1").status is Status.FAILED


@pytest.mark.parametrize("source", ["'data.h5'", "os.path.abspath('data.h5')"])
@pytest.mark.parametrize(
    "link",
    [
        "file['u'] = h5py.ExternalLink(SOURCE, 'u')",
        "layout = h5py.VirtualLayout((1,), 'f8')\n"
        "layout[:] = h5py.VirtualSource(SOURCE, 'u', (1,))\n"
        "file.create_virtual_dataset('u', layout)",
    ],
    ids=["link", "virtual"],
)
def test_hdf5_data_in_a_file_that_the_new_run_overwrites_never_passes(project, source, link):
    start = "h5py.File('data.h5', 'w')['u'] = [value]\nfile = h5py.File('u.h5', 'w')\n"
    h5_case(project, start + link.replace("SOURCE", source))
    assert one(project, "--var=x=1.5", "--against=x=1").status.fails_run


def test_hdf5_files_that_link_to_each_other_are_compared_as_a_folder(project):
    script = """
        import h5py, os, sys
        os.makedirs("out", exist_ok=True)
        h5py.File("out/data.h5", "w")["u"] = [float(sys.argv[1])]
        h5py.File("out/u.h5", "w")["u"] = h5py.ExternalLink("data.h5", "u")
    """
    project.write("make.py", script)
    write(project, case(f"{sys.executable} make.py {{x}}", {"actual": "out", "baseline": "none"}))
    assert one(project, "--var=x=1.0000001", "--against=x=1").status is Status.PASSED
    assert one(project, "--var=x=1.5", "--against=x=1").status is Status.FAILED


@pytest.mark.parametrize("options", [{"filters": ["paths"]}, {"type": "pattern"}])
def test_each_side_masks_its_own_folder(project, options):
    compare = {"actual": "@stdout", "baseline": "none.txt", **options}
    write(project, case("sh -c 'pwd; echo {x} | cut -c1-5'", compare, isolate=True))
    assert one(project, "--var=x=a[..]1", "--against=x=a[..]2").status is Status.PASSED
    assert one(project, "--var=x=abc", "--against=x=a[..]").status is Status.FAILED


def test_the_rerun_command_has_the_flag_and_no_secret(project):
    stdout = {"actual": "@stdout", "baseline": "none.txt"}
    write(project, case("echo {TOKEN}", stdout))
    flags = "--var=TOKEN=zq7Kx2-Vw9", "--against=TOKEN=pLm4Rt8Yb5", "--secret=TOKEN"
    for report in ("text", "json"):
        done = project.symtest("run", *flags, f"--output-format={report}", exits=1)
        assert "--against=TOKEN=" in done.stdout
        assert "zq7K" not in done.stdout + done.stderr and "pLm4" not in done.stdout + done.stderr


def test_a_plugins_own_flag_of_that_name_wins(project):
    source = """
        from symtest import hookimpl

        @hookimpl
        def symtest_add_arguments(parser):
            parser.add_argument("--against")
    """
    project.install("mine", source, {"hook:mine": ""})
    project.write("none.csv", "x\n1.0\n")
    write(project, case("sh old.sh"))
    assert "1 passed" in project.symtest("run", "--against=main").stdout


def test_a_shared_fixture_that_uses_a_build_starts_for_each_side(project):
    fixtures = {
        "source": {
            "type": "command",
            "scope": "run",
            "command": ["cp", "${root}/${solver}.sh", "s"],
        },
        "build": {"type": "command", "scope": "run", "command": ["cp", "${source.folder}/s", "s"]},
    }
    project.write("symtest.yaml", json.dumps({"fixtures": fixtures}))
    write(project, case("sh ${build.folder}/s", fixtures=["build"]))
    assert (one(project, *SAME).status, one(project, *WRONG).status) == ("passed", "failed")


def test_an_expected_failure_does_not_excuse_a_difference(project):
    write(project, case(expected_failure=True))
    assert (one(project, *SAME).status, one(project, *WRONG).status) == ("passed", "failed")


def test_a_new_build_may_not_crash_or_skip_unnoticed(project):
    project.write("crash.sh", ". ./old.sh; kill -SEGV $$\n")
    write(project, case() | {"expected": {"compare_files": [CSV]}})
    assert "died of SIGSEGV" in one(project, "--var=solver=crash", "--against=solver=old").message
    (project / "test_cases.json").unlink()
    project.write("old", "#!/bin/sh\n")
    project.write("t.txtar", "skip unless exec ${root}/$solver\nexec true $solver\n")
    assert "only the new run was skipped" in one(project, *SAME).message
