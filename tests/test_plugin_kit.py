"""The path of a plugin author, in clean environments."""

import functools
import http.server
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from symtest.testing import need_program

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
USES = {
    "loader": ("t.my-loader", "echo hi => hi\n", []),
    "action": ("t.txtar", "my-action f\noutput equals 1\n-- f --\nx\n", []),
    "comparator": ("t.txtar", "compare a b type=my-comparator\n-- a --\nx  y\n-- b --\nx y\n", []),
    "filter": ("t.txtar", "exec echo build 2\nfilter my-filter\noutput equals build 1\n", []),
    "fixture": ("t.txtar", "fixtures n\nexec cat ${n.path}\noutput equals hello\n", []),
    "reporter": ("t.txtar", "exec true\n", ["--my-reporter-summary=out"]),
    "selector": ("t.txtar", "exec true\n", ["--my-selector-prefix=t"]),
}


def test_each_kind_is_scaffolded_installed_tested_and_used(wheels, environment, project):
    environment.install(*wheels.glob("symtest-*"), "pytest")
    run = functools.partial(environment.run, cwd=project.folder)
    for kind in USES:
        run("symtest", "new-plugin", kind, f"my-{kind}")
    assert "not empty" in run("symtest", "new-plugin", "filter", "my-filter", exits=2)
    packages = sorted(project.folder.glob("symtest-my-*"))
    environment.install(*packages)
    listed = run("symtest", "plugins")
    for kind, (name, text, args) in USES.items():
        assert re.search(rf"{kind} +my-{kind} +symtest-my-{kind} +0.1.0 +ok", listed)
        assert "2 passed" in run("pytest", cwd=project / f"symtest-my-{kind}")
        project.write(f"{kind}/{name}", text)
        project.write(f"{kind}/symtest.yaml", "fixtures: {n: {type: my-fixture}}")
        assert "1 passed" in run("symtest", "run", "-w", kind, *args)
    assert "passed" in (project / "reporter/out").read_text()
    sources = [package / "src" for package in packages]
    subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", *sources], cwd=project.folder, check=True
    )


def test_the_example_packages_pass_their_tests_on_the_bundle(wheels, environment, tmp_path):
    need_program("redis-server")
    packages = [
        shutil.copytree(path, tmp_path / path.name) for path in ROOT.glob("examples/symtest-*")
    ]
    environment.install(*wheels.glob("symtest-*"), "pytest", *packages)
    for package in packages:
        assert "skipped" not in environment.run("pytest", cwd=package)


def test_a_site_installs_from_its_private_index(wheels, environment, tmp_path):
    need_program("redis-server")
    site = shutil.copytree(ROOT / "examples/symtest-site", tmp_path / "site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=site, check=True
    )
    for wheel in (*wheels.iterdir(), *site.glob("dist/*")):
        (folder := tmp_path / "simple" / wheel.name.partition("-")[0].replace("_", "-")).mkdir(
            parents=True
        )
        shutil.copy(wheel, folder)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        index = f"--extra-index-url=http://127.0.0.1:{server.server_port}/simple"
        try:
            environment.install(
                index,
                *(f"symtest-{name}" for name in ("cases", "txtar", "btest", "schedule", "console")),
            )
            said = environment.run("symtest", "run", cwd=site / "suite", exits=2)
            assert "run: pip install 'symtest-site>=1'" in said
            environment.install(index, "symtest-site[kernel]>=1")
        finally:
            server.shutdown()
    assert "3 passed" in environment.run("symtest", "run", cwd=site / "suite")
    assert "h5" not in environment.run("symtest", "plugins", cwd=tmp_path)


def test_the_tutorial(wheels, environment, project):
    environment.install(*wheels.glob("symtest-*"), "pip")
    project.environment["PATH"] = f"{environment.bin}:{project.environment['PATH']}"
    assert "\n1 passed in " in project.symtest("run", str(ROOT / "docs/first-plugin.md")).stdout


def test_a_missing_extra_is_one_line(wheels, environment, project):
    environment.install(*wheels.glob("symtest-*"))
    project.write("a.txtar", "exec true\n")
    project.write("packets/b.txtar", "packet clear a:0\n")
    for args, extra in (
        (["a.txtar", "--execution-mode=dask"], "cluster"),
        (["packets"], "packets"),
    ):
        (line,) = environment.run("symtest", "run", *args, cwd=project.folder, exits=2).splitlines()
        assert f"[{extra}]" in line
