"""No test is passed over in silence."""

import pytest

from symtest.testing import run_suite

BTEST = "steps: [{a: [{run: %s}]}]"


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("x.btest/def.yml", "x.btest/def.yml: this is not run; name it def.yaml"),
        ("x.btest/Def.yaml", "x.btest/Def.yaml: this is not run; name it def.yaml"),
        ("ok.btest/more/sub.btest/def.yaml", "sub.btest: a search does not find this test"),
        ("ok.btest/extra.txtar", "extra.txtar: a search does not find this test"),
        ("ok.btest/source/sub.btest/def.yaml", None),
    ],
)
def test_a_test_that_a_search_cannot_take(project, capsys, name, warning):
    project.write("ok.btest/def.yaml", BTEST % "true")
    project.write(name, BTEST % "false")
    assert len(run_suite(project.folder).results) == 1
    said = capsys.readouterr().err
    assert warning in said if warning else not said


def test_a_broken_link_is_named_unless_it_is_part_of_a_baseline(project, capsys):
    project.write("t.txtar", "exec cp -r ${root}/gold out\ncompare out ${root}/gold\n")
    (project / "gold").mkdir()
    (project / "gold/link").symlink_to("nowhere")
    (project / "broken.txtar").symlink_to("gone.txtar")
    assert run_suite(project.folder).ok
    (warning,) = capsys.readouterr().err.splitlines()
    assert "broken.txtar: it links to gone.txtar, which is not there" in warning
