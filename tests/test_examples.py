import re
import shutil
import subprocess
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
        "off by",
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


def test_calculix_passes_its_own_decks_until_a_reference_is_a_tenth_off(project):
    need_program("ccx")
    shutil.copytree(EXAMPLES / "calculix", project / "calculix")
    subprocess.run([project / "calculix/fetch-decks"], check=True)
    assert "8 passed in" in project.symtest("run", "-w", "calculix", "-j2").stdout
    for path in (project / "calculix/decks").glob("*.ref"):
        more = re.sub(r"\d\.\d+E[-+]\d+", lambda m: f"{float(m[0]) * 1.1:.6E}", path.read_text())
        path.write_text(more)
    output = project.symtest("run", "-w", "calculix", "-j2", exits=1).stdout
    assert "8 failed in" in output and "would pass with" not in output


def test_fast_math_changes_what_the_solver_computes(project):
    need_program("cc")
    shutil.copytree(EXAMPLES / "fast-math", project / "fast-math")
    run = "run", "-w", "fast-math", "--against=cflags=-O0"
    assert "1 passed" in project.symtest(*run, "--var=cflags=-O2").stdout
    text = project.symtest(*run, "--var=cflags=-O3 -ffast-math", exits=1).stdout
    assert "differs from the reference run's" in text and "it would pass with rtol" in text
