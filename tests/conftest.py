import os
import re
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


def check_example(command, expected, project):
    """`expected` is the lines under the command. A last one such as `[1]` is its exit code."""
    exit_code = 0
    if expected and (stated := re.fullmatch(r"\[(\d+)\]", expected[-1])):
        exit_code, expected = int(stated[1]), expected[:-1]
    done = subprocess.run(
        command,
        shell=True,
        cwd=project.folder,
        env=project.environment,
        text=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert done.returncode == exit_code, (
        f"{command}: exited {done.returncode}, not {exit_code}\n{done.stdout}"
    )
    for line in expected:
        # Times vary, and "..." stands for anything.
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.|\d+\.\d+ s\b", line.strip())))
        assert re.search(pattern, done.stdout), f"{command}: no {line!r} in\n{done.stdout}"


@pytest.fixture
def follow_page():
    """Writes a page's files and runs its examples, by the rules at the top of test_docs.py."""

    def follow(page, project):
        for info, body in re.findall(r"^```(.*)\n((?s:.*?))^```$", page.read_text(), re.MULTILINE):
            if name := re.search(r"file=(\S+)", info):
                project.write(name[1], body.encode())
            if info == "console":
                for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                    command, *expected = example.splitlines()
                    check_example(command, expected, project)

    return follow
