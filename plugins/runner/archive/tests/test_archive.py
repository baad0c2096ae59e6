"""`--archive` packs a run, and `merge` and `accept --from` open it elsewhere."""

import json
import zipfile

import pytest

from symtest.testing import Project, run_suite

CASES = """
test_cases:
  - name: greets
    command: sh -c "echo hello | tee got.txt"
    env: {TOKEN: not-for-the-archive}
    expected: {compare_files: [{actual: got.txt, baseline: want.txt}]}
"""


def checkout(folder):
    project = Project(folder)
    project.write("test_cases.yaml", CASES)
    project.write("want.txt", "goodbye\n")
    return project


@pytest.fixture
def archive(tmp_path):
    run_suite(checkout(tmp_path / "ci").folder, "--archive=run.zip")
    return tmp_path / "ci/run.zip"


def test_an_archive_carries_results_and_changes_to_another_checkout(archive, tmp_path):
    laptop = checkout(tmp_path / "laptop")
    merged = laptop.symtest("merge", str(archive), "--output-format=json", exits=1)
    (detail,) = json.loads(merged.stdout)["details"]
    assert (detail["name"], detail["status"], detail["stdout"]) == ("greets", "failed", "hello\n")
    laptop.symtest("accept", "--all", f"--from={archive}")
    assert (laptop / "want.txt").read_text() == "hello\n"
    assert (tmp_path / "ci/want.txt").read_text() == "goodbye\n"


def test_an_archive_holds_no_environment(archive):
    with zipfile.ZipFile(archive) as packed:
        content = b"".join(packed.read(name) for name in packed.namelist())
    assert b"greets" in content
    assert b"not-for-the-archive" not in content


def test_a_cut_archive_is_refused_by_name(archive, project):
    project.write("cut.zip", archive.read_bytes()[:-30])
    assert (
        "cut.zip: not a whole symtest archive"
        in project.symtest("merge", "cut.zip", exits=2).stderr
    )


def test_an_archive_of_a_later_version_is_refused(project):
    with zipfile.ZipFile(project / "later.zip", "w") as packed:
        packed.writestr("run.json", '{"version": 999}')
    assert "newer symtest" in project.symtest("merge", "later.zip", exits=2).stderr
