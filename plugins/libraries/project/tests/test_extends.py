import pytest

from symtest import SymtestError
from symtest_project import find_project


def test_a_project_starts_from_another_whose_root_stays(project, context):
    project.write(
        "base/symtest.yaml",
        """
        defaults: {secrets: A}
        txtar: {vars: {kept: "${root}/x", changed: base}}
        fixtures: {server: {type: service, command: ["${root}/serve"], ready: {port: 1}}}
        """,
    )
    project.write(
        "sub/symtest.yaml",
        "extends: ../base/symtest.yaml\ndefaults: {secrets: [B]}\ntxtar: {vars: {changed: own}}",
    )
    found = find_project(context.session, project / "sub")
    base = project / "base"
    assert found.constants == {"kept": f"{base}/x", "changed": "own", "root": str(project / "sub")}
    assert found.specs["server"].config["command"] == [f"{base}/serve"]
    assert found.document["defaults"]["secrets"] == ["A", "B"]


@pytest.mark.parametrize(
    ("base", "complaint"),
    [
        (None, "/symtest.yaml:1: cannot extend base.yaml: no such file"),
        ("\nextends: symtest.yaml", "base.yaml:2: extends cycle"),
        ("defaults:\n  strikt: true", "base.yaml:2: unknown key 'strikt'"),
        ("[a]", "base.yaml:1: the file must be a mapping"),
    ],
)
def test_a_mistake_names_the_file_that_holds_it(project, context, base, complaint):
    project.write("symtest.yaml", "extends: base.yaml")
    if base:
        project.write("base.yaml", base.encode())
    with pytest.raises(SymtestError, match=complaint):
        find_project(context.session, project.folder)
