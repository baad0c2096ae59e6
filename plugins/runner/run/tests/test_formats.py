"""Which loader reads a file."""

import subprocess
import sys

import pytest

LAZY = """
from symtest import Case, Loader, Location, Step
from symtest_project.lazy import LazyLoader
from symtest_steps import run

class Lines(LazyLoader):
    def claims(self, path):
        return path.suffix == ".lines"

    def load(self, path, name, suite):
        place = Location(str(path))
        yield Case(name, place, (Step("s", (run(["true"], place, text="true"),)),), format="lines")
"""


def test_a_run_imports_no_format_that_it_does_not_use(project):
    project.write("symtest.yaml", "txtar: {timeout: 5s}")
    for name in ("a.txtar", "README.md", "want.txt"):
        project.write(name, "exec true\n")
    done = subprocess.run(
        [sys.executable, "-v", "-m", "symtest", "run"], cwd=project.folder, capture_output=True
    )
    assert done.returncode == 0 and b"import 'symtest_txtar" in done.stderr
    for name in (b"cram", b"markdown", b"testscript", b"transcripts", b"project.lazy"):
        assert b"import 'symtest_" + name not in done.stderr


def test_another_package_can_add_a_lazy_loader(project):
    project.install("lines", LAZY, {"lazy_loader:lines": "Lines", "lazy_loader:.lines": "Lines"})
    project.write("a.lines", "")
    project.write("b.data", "")
    assert project.verdicts(exits=0).keys() == {"a.lines"}
    assert project.verdicts("b.data", "--format=lines", exits=0).keys() == {"b.data"}


def test_an_ordinary_loader_beats_a_lazy_one(project):
    source = LAZY.replace("(LazyLoader)", "(Loader)").replace(".lines", ".t")
    project.install("lines", source, {"loader:cram": "Lines"})
    project.write("a.t", b"  $ false\n")
    assert project.verdicts(exits=0).keys() == {"a.t"}


def test_the_flag_beats_the_project(project):
    project.write("symtest.yaml", "testscript: {files: '*.txtar'}")
    project.write("a.txtar", "exec false\nreturn code == 1\n")
    project.symtest("run", exits=1)
    project.symtest("run", "--format=txtar")
    said = project.symtest("run", "--format=cramm", exits=2).stderr
    assert "unknown format 'cramm'; did you mean 'cram'?" in said


def test_a_declaration_holds_in_a_project_that_extends_it(project):
    project.write("symtest.yaml", "testscript: {files: '**/*.txtar'}")
    project.write("[sub]/symtest.yaml", "extends: ..")
    project.write("[sub]/a.txtar", "exec false\n")
    project.symtest("run", "[sub]/a.txtar", exits=1)


@pytest.mark.parametrize(
    ("declared", "complaint"),
    [
        ("{markdown: {files: a.md}, cram: {files: a.md}}", "declared as both cram and markdown"),
        ("markdown: {files: d/*.md}", "symtest.yaml:1: markdown.files: d/*.md matches no file"),
        ("markdown: {file: a.md}", "did you mean 'files'?"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(project, declared, complaint):
    project.write("symtest.yaml", declared)
    project.write("a.md", "```console\n$ true\n```\n")
    assert complaint in project.symtest("run", exits=2).stderr


def test_pytest_collects_them_all(project):
    project.write("symtest.yaml", "{cram: {}, markdown: {files: a.md}, testscript: {files: c.txt}}")
    project.write("a.md", "```console\n$ true\n```\n")
    project.write("other.md", "```console\n$ false\n```\n")
    project.write("b.t", b"  $ true\n")
    project.write("c.txt", "exec false\n")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "symtest_pytest"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert "c.txt:1: exit code is 1" in done.stdout and "1 failed, 2 passed" in done.stdout
