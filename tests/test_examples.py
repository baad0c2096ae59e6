import shutil
from pathlib import Path

import pytest

from symtest.testing import need_program

EXAMPLES = Path(__file__).parent.parent / "examples"
NAMES = ["quickstart", "solver", "archiver", "btest", "notes", "compressors", "dialogues", "login"]


@pytest.mark.parametrize("name", NAMES)
def test_an_example_passes(project, name):
    shutil.copytree(EXAMPLES / name, project / name, symlinks=True)
    assert " passed in " in project.symtest("run", "-w", name, "-j2").stdout


def test_a_numeric_failure_says_how_much_where_and_what_would_pass(project):
    shutil.copytree(EXAMPLES / "solver", project / "solver")
    text = project.symtest("run", "-w", "solver", "--var=diffusivity=1.001", exits=1).stdout
    for part in (
        "values differ",
        "worst absolute error",
        "temperature[4",
        "middle",
        "pass with rtol",
    ):
        assert part in text


@pytest.mark.parametrize("name", NAMES)
def test_an_example_has_no_hollow_check(project, name):
    shutil.copytree(EXAMPLES / name, project / name, symlinks=True)
    assert "no finding" in project.symtest("audit", "-w", name, "-j2").stdout


def test_git_sees_nothing_of_a_hostile_home(project):
    need_program("git")
    shutil.copytree(EXAMPLES / "git", project / "git")
    project.write(
        "home/.gitconfig",
        """
        [color]
        ui = always
        [format]
        pretty = oneline
        [status]
        showUntrackedFiles = no
        """,
    )
    project.environment |= {"HOME": str(project / "home"), "TZ": "Asia/Tokyo", "LANGUAGE": "de"}
    project.environment["GIT_DIR"] = str(project / "nowhere")
    assert "2 passed in" in project.symtest("run", "git").stdout
    assert not (project / "nowhere").exists()
    del project.environment["GIT_DIR"]
    project.write("git/symtest.yaml", "defaults: {strict: true}")
    assert "2 failed in" in project.symtest("run", "git", exits=1).stdout
