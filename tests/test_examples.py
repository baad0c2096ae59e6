import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.parametrize("name", ["quickstart"])
def test_an_example_passes(project, name):
    shutil.copytree(EXAMPLES / name, project / name)
    assert " passed in " in project.symtest("run", "-w", name, "-j2").stdout
