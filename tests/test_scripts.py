"""symtest's end-to-end tests, in its own language."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "scripts"


@pytest.mark.parametrize("script", sorted(FOLDER.glob("*.txtar")), ids=lambda path: path.stem)
def test_script(project, script):
    assert "\n1 passed in " in project.symtest("run", str(script)).stdout
