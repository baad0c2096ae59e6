import ast
import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

import pytest

from symtest.testing import need_program

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
MEMBERS = [ROOT / "core", *sorted(ROOT.glob("plugins/*/*/"))]
SUITE = '{"test_cases": [{"name": "a", "command": "echo hi", "expected": {"return_code": %d}}]}'


def check_runs_a_suite(environment, folder):
    for code, exits in ((0, 0), (3, 1)):
        (folder / "s.json").write_text(SUITE % code)
        output = environment.run("symtest", "run", "s.json", cwd=folder, exits=exits)
        assert ("1 failed" if exits else "1 passed") in output


def check_pyarrow_is_left_to_the_extras(environment, folder):
    output = environment.run("python", "-c", "import pyarrow", cwd=folder, exits=1)
    assert "No module named 'pyarrow'" in output
    script = "from importlib.metadata import requires; print(*requires('symtest'), sep='\\n')"
    requirements = environment.run("python", "-c", script, cwd=folder)
    assert set(re.findall(r"pyarrow.*extra == .(\w+)", requirements)) == {
        "arrow",
        "science",
        "all",
        "dev",
    }


def check_needs_science_only_where_the_bytes_differ(environment, folder):
    for name, content in (("a.nc", "one"), ("same.nc", "one"), ("other.nc", "two")):
        (folder / name).write_text(content)
    assert "matches" in environment.run("symtest", "compare", "a.nc", "same.nc", cwd=folder)
    output = environment.run("symtest", "compare", "a.nc", "other.nc", cwd=folder, exits=2)
    assert "needs netCDF4, from the 'science' extra" in output


def check_compares_large_csv_files(environment, folder):
    def write(name, values):
        rows = (f'"node {number}",{value}\n' for number, value in enumerate(values))
        (folder / name).write_text("name,value\n" + "".join(rows))

    close = [number + 1e-9 for number in range(5000)]
    write("old.csv", range(5000))
    write("close.csv", close)
    write("wrong.csv", [*close[:3000], 3001, *close[3001:]])
    assert "matches" in environment.run("symtest", "compare", "old.csv", "close.csv", cwd=folder)
    output = environment.run("symtest", "compare", "old.csv", "wrong.csv", cwd=folder, exits=1)
    assert "1 of 5,000 values differ" in output
    assert "value, row 3002, column 2" in output


def test_the_kernel_alone_has_no_behaviour_and_a_few_plugins_give_it_some(
    wheels, environment, tmp_path
):
    environment.install("--find-links", wheels, *wheels.glob("symtest_core-*"))
    assert "Install the standard bundle" in environment.run("symtest", "--help", cwd=tmp_path)
    assert "kernel" in environment.run("symtest", "run", cwd=tmp_path, exits=2)
    assert environment.run("symtest", "plugins", cwd=tmp_path) == ""

    names = ("cases", "schedule", "console")
    chosen = (wheel for name in names for wheel in wheels.glob(f"symtest_{name}-*"))
    environment.install("--find-links", wheels, *chosen)
    check_runs_a_suite(environment, tmp_path)
    listed = json.loads(environment.run("symtest", "plugins", "--output-format=json", cwd=tmp_path))
    assert {"kind": "loader", "package": "symtest-cases"}.items() <= next(
        row for row in listed if row["name"] == "cases"
    ).items()
    assert "--junit-xml" in environment.run(
        "symtest", "run", "--junit-xml=x", cwd=tmp_path, exits=2
    )


def test_the_bundle_runs_from_its_wheel(wheels, environment, tmp_path):
    environment.install(*wheels.glob("symtest-*"))
    check_runs_a_suite(environment, tmp_path)
    assert "broken" not in environment.run("symtest", "plugins", cwd=tmp_path)
    check_pyarrow_is_left_to_the_extras(environment, tmp_path)
    check_compares_large_csv_files(environment, tmp_path)
    check_needs_science_only_where_the_bytes_differ(environment, tmp_path)


def test_the_bundle_runs_from_a_git_url(environment, tmp_path):
    clone = tmp_path / "clone"
    for name in (".ci", "core", "plugins"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    git = [need_program("git"), "-C", clone, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *words], check=True)
    environment.install(f"git+{clone.as_uri()}")
    shutil.rmtree(clone)
    check_runs_a_suite(environment, tmp_path)


def imports(member):
    for path in member.glob("src/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


@pytest.mark.parametrize("member", MEMBERS, ids=lambda path: path.name)
def test_a_package_imports_what_it_declares_and_nothing_private(member):
    project = tomllib.loads((member / "pyproject.toml").read_text())["project"]
    requirements = chain(
        project["dependencies"], *project.get("optional-dependencies", {}).values()
    )
    declared = {re.match(r"[\w.-]+", name)[0].lower() for name in requirements}
    providers = packages_distributions()
    used = set()
    for module in imports(member):
        top = module.partition(".")[0]
        if top == "symtest" or top.startswith("symtest_"):
            assert "._" not in module
            used.add("symtest-core" if top == "symtest" else top.replace("_", "-"))
        # Code that only pytest loads may count on pytest.
        elif top not in sys.stdlib_module_names and top not in ("pytest", "_pytest"):
            used.add(providers[top][0].lower())
    assert used - {project["name"]} <= declared
    assert (member / "README.md").exists()
    assert list(member.glob("src/*/py.typed"))
