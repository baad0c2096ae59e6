import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.parametrize("name", ["quickstart", "solver", "archiver", "btest", "notes"])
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
