import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(optionalhook=True, wrapper=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for a timeout or a service, which would leave a core idle."""
    return (yield) + 1


class Environment:
    """A clean virtual environment."""

    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "bin"
        self.uv("venv", "--python", sys.executable, folder)

    def uv(self, *args):
        done = subprocess.run([sys.executable, "-m", "uv", *args], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def install(self, *args):
        self.uv("pip", "install", "--python", self.bin / "python", *args)

    def run(self, program, *args, cwd, exits=0):
        environment = os.environ | {"PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            [self.bin / program, *args], cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "venv")


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    """A folder with the wheel of the kernel, of each plugin and of the bundle."""
    folder = tmp_path_factory.mktemp("wheels")
    build = (
        "import os, sys, hatchling.build\n"
        "for member in sys.argv[2:]:\n"
        "    os.chdir(member)\n"
        "    hatchling.build.build_wheel(sys.argv[1])"
    )
    members = [ROOT, ROOT / "core", *ROOT.glob("plugins/*/*/")]
    subprocess.run([sys.executable, "-c", build, folder, *members], check=True)
    return folder
