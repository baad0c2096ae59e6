"""Black-box cases, model-written. Each is a bash script that uses the words in lib.sh."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from symtest.testing import need_program

FOLDER = Path(__file__).parent / "conformance"
CASES = sorted(path for path in FOLDER.glob("*/*.sh") if path.name != "lib.sh")


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(case, tmp_path):
    for program in ("ps", "curl", "setsid"):
        if f"{program} " in case.read_text() or f"-v {program}" in case.read_text():
            need_program(program)
    for name in ("work", "home"):
        (tmp_path / name).mkdir()
    environment = os.environ | {
        "HOME": str(tmp_path / "home"),
        "OUT": str(tmp_path / "out"),
        "STDOUT": str(tmp_path / "stdout"),
        "CASE_DIR": str(case.parent),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with open(tmp_path / "log", "w") as log:
        done = subprocess.run(
            [need_program("bash"), "-eu", "-c", '. "$0"; . "$1"', FOLDER / "lib.sh", case],
            cwd=tmp_path / "work",
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            timeout=120,
        )
    assert done.returncode == 0, (tmp_path / "log").read_text(errors="replace")
