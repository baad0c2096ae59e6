"""tests/test_plugin_kit.py installs and uses a new plugin of each kind."""

import runpy
import tomllib

import pytest

from symtest.testing import run_suite


def test_the_entry_point_names_a_class_that_works(project):
    project.symtest("new-plugin", "action", "count-lines", "--dir=made")
    manifest = tomllib.loads((project / "made/pyproject.toml").read_text())["project"]
    assert manifest["name"] == "symtest-count-lines"
    assert manifest["entry-points"] == {
        "symtest.actions": {"count-lines": "symtest_count_lines:CountLinesAction"}
    }
    module = runpy.run_path(str(project / "made/src/symtest_count_lines/__init__.py"))
    project.write("suite/t.txtar", "count-lines f\noutput equals 2\n-- f --\na\nb\n")
    assert run_suite(project / "suite", plugins={"count-lines": module["CountLinesAction"]}).ok


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [
        ("filter", "My Filter", "cannot name a plugin"),
        ("filter", "sort", "is taken"),
        ("action", "exec", "a word of a spec format"),
    ],
)
def test_a_name_that_could_not_work_is_refused(project, kind, name, cause):
    assert cause in project.symtest("new-plugin", kind, name, exits=2).stderr
    assert list(project.folder.iterdir()) == []


@pytest.fixture
def lines(project):
    """A project that loads `*.lines` files with a scaffolded loader."""
    project.symtest("new-plugin", "loader", "lines", "--dir=.made")
    project.install(
        "acme", "from symtest_lines import LinesLoader", {"loader:lines": "LinesLoader"}
    )
    project.environment["PYTHONPATH"] += f":{project / '.made/src'}"
    return project


def test_stabilize_cures_a_test_in_a_scaffolded_format(lines):
    spec = lines.write("t.lines", "echo a => a\nsh -c 'echo pid $$ of 3' => pid 1 of 3\n")
    said = lines.symtest("stabilize", "--write", "--runs=3").stdout
    assert "t.lines:2: added: filter pids" in said
    assert spec.read_text() == "echo a => a\nsh -c 'echo pid $$ of 3' => pids => pid 1 of 3\n"
    spec.write_text(spec.read_text().replace("$$ of 3", "$$ of 4"))
    lines.symtest("run", exits=1)


def test_audit_sees_through_a_scaffolded_format(lines):
    lines.write("t.lines", "echo a => a\necho a => replace . x => b\n")
    findings = lines.symtest("audit", exits=1).stdout.splitlines()[:-1]
    assert len(findings) == 1 and "t.lines:2: the filters hide everything" in findings[0]


def test_a_scaffolded_format_gets_var_and_env(lines):
    lines.write("t.lines", "echo ${WORD} => ${WORD}\necho ${WORD} => hi\nprintenv MODE => fast\n")
    assert "3 passed" in lines.symtest("run", "--var=WORD=hi", "--env=MODE=fast").stdout
