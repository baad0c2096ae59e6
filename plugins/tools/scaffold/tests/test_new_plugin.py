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
