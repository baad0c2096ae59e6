"""Running symtest as a user would."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

from symtest import Context, Session


def need_program(name: str) -> str:
    """A program's path. Skips the test if it is missing, or fails it under `CI=true`."""
    if path := shutil.which(name):
        return path
    if os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


class Project:
    """A folder in which a test writes files and runs symtest as a user would."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {"PATH": search_path}

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    def write(self, name: str, content: str | bytes) -> Path:
        """Text is dedented first. Text that starts with `#!` becomes executable."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = (
            textwrap.dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
        )
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
        return path

    def verdicts(self, *args: str, exits: int | None = None) -> dict[str, Any]:
        """`symtest run`, as the entries of its JSON report by test name."""
        done = self.symtest("run", *args, "--output-format=json", exits=exits)
        if not done.stdout:
            pytest.fail(f"symtest run gave no report:\n{done.stderr}")
        return {detail["name"]: detail for detail in json.loads(done.stdout)["details"]}

    def install(self, package: str, source: str, entry_points: Mapping[str, str]) -> None:
        """Show `symtest` a one-module package. `entry_points` maps KIND:NAME to an attribute."""
        module = package.replace("-", "_")
        self.write(f".site/{module}.py", source)
        metadata = f".site/{module}-1.0.dist-info"
        self.write(
            f"{metadata}/METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n"
        )
        groups: dict[str, str] = {}
        for key, attribute in entry_points.items():
            kind, _, name = key.partition(":")
            target = f"{module}:{attribute}".rstrip(":")
            groups[kind] = groups.get(kind, f"[symtest.{kind}s]\n") + f"{name} = {target}\n"
        self.write(f"{metadata}/entry_points.txt", "".join(groups.values()))
        self.environment["PYTHONPATH"] = str(self / ".site")

    def symtest(self, *args: str, exits: int | None = 0) -> subprocess.CompletedProcess[str]:
        """Run the command, and fail unless it has that exit code and shows no traceback."""
        done = subprocess.run(
            [sys.executable, "-P", "-m", "symtest", *args],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8" if sys.platform == "win32" else None,
            text=True,
            timeout=300,
        )
        if exits not in (None, done.returncode) or "Traceback" in done.stderr:
            pytest.fail(
                f"symtest {' '.join(args)} exited {done.returncode}\n{done.stdout}{done.stderr}"
            )
        return done


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


@pytest.fixture
def context(tmp_path: Path) -> Iterator[Context]:
    """For calling a plugin directly; its working folder is `tmp_path`."""
    with Session() as session:
        session.workspace = tmp_path
        with Context(session) as made:
            yield made
