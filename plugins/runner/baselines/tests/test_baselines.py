"""A failing check proposes new content, and `apply` writes it."""

import pytest

from symtest import Baseline, SymtestError
from symtest.testing import run_suite
from symtest_baselines import apply, propose, propose_entry


def proposal(context, path, content, span=None):
    return propose(context, Baseline(str(path), span), path.name, content)


def test_a_baseline_changes_only_when_applied_and_keeps_its_mode(project, context):
    baseline = project.write("want.txt", "old")
    baseline.chmod(0o640)
    change = proposal(context, baseline, b"new")
    assert baseline.read_text() == "old"
    apply([change], {})
    assert baseline.read_text() == "new"
    assert baseline.stat().st_mode & 0o777 == 0o640


def test_parts_of_a_file_are_replaced_and_the_rest_is_kept(project, context):
    baseline = project.write("spec", "one two three")
    first = proposal(context, baseline, b"1", span=(0, 3))
    last = proposal(context, baseline, b"3", span=(8, 13))
    apply([first, last], {})
    assert baseline.read_text() == "1 two 3"


def test_an_entry_that_is_gone_is_removed(project, context):
    baseline = project.write("want/stale", "old")
    apply([propose_entry(context, baseline, "stale", project / "got/stale")], {})
    assert list((project / "want").iterdir()) == []


def test_an_edit_since_the_comparison_stops_all_of_a_tests_changes(project, context):
    baselines = [project.write("a", "old"), project.write("b", "old")]
    changes = [proposal(context, path, b"new") for path in baselines]
    project.write("b", "edited")
    with pytest.raises(SymtestError, match="has changed since it was compared"):
        apply(changes, {})
    assert [path.read_text() for path in baselines] == ["old", "edited"]


def test_one_test_cannot_undo_another(project, context):
    baseline, written = project.write("want.txt", "old"), {}
    apply([proposal(context, baseline, b"first")], written)
    with pytest.raises(SymtestError, match="another test wants different content"):
        apply([proposal(context, baseline, b"second")], written)
    assert baseline.read_text() == "first"


def test_update_baseline_leaves_a_test_that_failed_for_another_reason(project):
    script = "exec echo new\noutput equals file want\nreturn code == {}\n-- want --\nold\n"
    stale = project.write("stale.txtar", script.format(0))
    broken = project.write("broken.txtar", script.format(1))
    report = run_suite(project.folder, "--update-baseline", "--yes")
    statuses = {result.case.name: result.status for result in report.results}
    assert statuses == {"stale.txtar": "passed", "broken.txtar": "failed"}
    assert stale.read_text().endswith("-- want --\nnew\n")
    assert broken.read_text().endswith("-- want --\nold\n")
