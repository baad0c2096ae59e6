"""What a release stored for the suite in `suite/` opens, with all its values."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from lxml import html

from symtest.testing import run_suite

SUITE = Path(__file__).parent / "suite"
STATUSES = {
    "chain": "failed",
    "count.btest": "failed",
    "fruit.txtar": "failed",
    "good": "passed",
    "known bug": "xfailed",
    "numbers": "failed",
    "tree": "failed",
}
NUMERIC_SUMMARY = [
    "2 of 8 values differ",
    "worst absolute error 2 at row 5, column 2 (heat)",
    "it would pass with rtol 0.048, or with atol 2",
]


@pytest.fixture
def fresh(project, release):
    """A checkout of the suite in which nothing has run, with the archives and the history."""
    shutil.copytree(SUITE, project.folder, dirs_exist_ok=True)
    shutil.copytree(release / "stored", project.folder, dirs_exist_ok=True)
    return project


@pytest.fixture
def used(fresh):
    """The same, with the state that the release's run left."""
    (fresh / "state").rename(fresh / ".symtest")
    return fresh


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def assert_all_is_accepted(project):
    assert (project / "heat-want.csv").read_text() == "node,heat\n1,10\n2,20.5\n3,30\n4,42\n"
    script = (SUITE / "fruit.txtar").read_text()
    assert (project / "fruit.txtar").read_text() == script.replace("kiwi", "fig")
    assert files_in(project / "tree/want") == {
        "added.txt": "added\n",
        "same.txt": "same\n",
        "sub/changed.txt": "after\n",
    }
    assert (project / "count.btest/reference/count.txt").read_text() == "2 words.txt\n"
    assert not (project / "log").exists()
    report = run_suite(project.folder, ".")
    assert [each.case.name for each in report.results if each.status.fails_run] == ["chain"]


def test_last_failed_runs_what_failed(used):
    report = run_suite(used.folder, ".", "--last-failed")
    names = sorted(result.case.name for result in report.results)
    assert names == ["chain", "count.btest", "fruit.txtar", "numbers", "tree"]


def test_resume_skips_the_steps_that_passed_and_reuses_their_output(used):
    used.write("mended", "")
    (result,) = run_suite(used.folder, ".", "-t", "chain", "--resume").results
    assert (used / "log").read_text() == "third\n"
    assert [step.resumed for step in result.steps[:3]] == [True, True, False]
    # The case's closing checks look for what the first two steps printed.
    assert result.status == "passed"
    first, second = (step.outcomes[0].output for step in result.steps[:2])
    assert (first.exit_code, first.stdout) == (3, "made pear\n")
    assert (second.exit_code, second.stderr) == (0, "wrote it\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [("WORD: pear", "WORD: plum"), ("made p.ar", "made pe.r"), ("[trim]", "[sort]")],
)
def test_resume_starts_again_if_the_case_was_edited(used, old, new):
    used.write("test_cases.yaml", (SUITE / "test_cases.yaml").read_text().replace(old, new))
    run_suite(used.folder, ".", "-t", "chain", "--resume")
    assert (used / "log").read_text().startswith("first\n")


def test_a_new_time_joins_the_stored_mean(fresh):
    history = fresh / "history/history.json"
    before = json.loads(history.read_text())["cases"]["good"]
    (result,) = run_suite(fresh.folder, ".", "-t", "good", "--history-dir=history").results
    after = json.loads(history.read_text())["cases"]["good"]
    assert (before["run_count"], after["run_count"]) == (1, 2)
    assert after["avg_duration"] == pytest.approx((before["avg_duration"] + result.duration) / 2)


def test_pending_changes_are_accepted(used):
    used.symtest("accept", "--all")
    assert not list(used.folder.glob(".symtest/pending/*.zip"))
    assert_all_is_accepted(used)


def test_changes_are_accepted_from_an_archive(fresh):
    fresh.symtest("accept", "--all", "--from=run.zip")
    assert_all_is_accepted(fresh)


@pytest.mark.parametrize("source", [[], ["--from=run.zip"]], ids=["pending", "archive"])
def test_review_shows_each_change_and_applies_the_chosen_one(used, source):
    done = subprocess.run(
        [sys.executable, "-m", "symtest", "review", *source],
        cwd=used.folder,
        input="skip\naccept\nskip\nskip\n",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for part in ["Change 4 of 4", "+2 words.txt", "-kiwi", "+fig", "removed.txt", *NUMERIC_SUMMARY]:
        assert part in done.stdout
    assert "kiwi" not in (used / "fruit.txtar").read_text()
    assert (used / "heat-want.csv").read_text() == (SUITE / "heat-want.csv").read_text()


def assert_json_is_whole(report):
    details = {detail["name"]: detail for detail in report["details"]}
    assert {name: detail["status"] for name, detail in details.items()} == STATUSES
    assert (report["total"], report["errors"]) == (7, [])
    good, chain = details["good"], details["chain"]
    assert (good["tags"], good["description"], good["stdout"]) == (
        ["smoke"],
        "It passes.",
        "hello\n",
    )
    assert good["expected"] == {"return_code": 0, "output_contains": ["hello"]}
    assert (good["command"], good["step_results"]) == ("echo hello", [])
    assert details["known bug"]["xfail_reason"] == "not mended yet"
    assert [step["status"] for step in chain["step_results"]] == ["passed", "passed", "failed"]
    assert (chain["failed_step"], chain["failure_kind"]) == (3, "return_code")
    (comparison,) = details["numbers"]["compare_failures"]
    assert (comparison["actual"], comparison["baseline"]) == ("heat.csv", "heat-want.csv")
    assert comparison["type"] == "csv"
    differences = [(each["expected"], each["actual"]) for each in comparison["differences"]]
    assert differences == [(20, 20.5), (40, 42)]
    assert comparison["diff_summary"] == {
        "total_differences": 2,
        "max_abs_error": 2,
        "max_abs_error_at": "row 5, column 2",
        "max_rel_error": 0.05,
        "max_rel_error_at": "row 5, column 2",
    }


def assert_junit_is_whole(root):
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("7", "5", "0")
    cases = {case.get("name"): case for case in root.iter("testcase")}
    assert cases.keys() == STATUSES.keys()
    assert cases["good"].findtext("system-out") == "hello\n"
    assert "not mended yet" in cases["known bug"].find("skipped").get("message")
    assert "fruit.txtar:3" in cases["fruit.txtar"].findtext("failure")
    for part in NUMERIC_SUMMARY:
        assert part in cases["numbers"].findtext("failure")


def assert_html_is_whole(page):
    for part in [*STATUSES, *NUMERIC_SUMMARY, "kiwi"]:
        assert part in page
    [plot] = map(json.loads, html.fromstring(page).xpath("//@data-plot"))
    assert (plot["expected"], plot["actual"]) == ([10, 20, 30, 40], [10, 20.5, 30, 42])
    assert (plot["error"], plot["allowed"]) == ([0, 0.5, 0, 2], [0.01, 0.0205, 0.03, 0.042])
    assert "from row 2, column 2 to row 5, column 2" in page


@pytest.mark.parametrize("archives", [["run.zip"], ["shard-1.zip", "shard-2.zip"]], ids=" ".join)
def test_archives_merge_into_every_report(fresh, archives):
    reports = ["--output-format=json", "--junit-xml=r.xml", "--html-report=r.html"]
    done = fresh.symtest("merge", *archives, *reports, exits=1)
    assert_json_is_whole(json.loads(done.stdout))
    assert_junit_is_whole(ElementTree.parse(fresh / "r.xml").getroot())
    assert_html_is_whole((fresh / "r.html").read_text())


REPORTER = """
import json
import symtest

class Numbers(symtest.Reporter):
    def finish(self, session, report):
        (result,) = [each for each in report.results if each.case.name == "numbers"]
        details = result.steps[-1].outcomes[-1].comparison.details
        (session.workspace / "details.json").write_text(json.dumps(dict(details)))
"""


def test_a_third_partys_reporter_gets_all_the_statistics_and_plot_data(fresh):
    fresh.install("acme", REPORTER, {"reporter:numbers": "Numbers"})
    fresh.symtest("merge", "run.zip", exits=1)
    details = json.loads((fresh / "details.json").read_text())
    statistics, series = details["error_stats"], details["series"]
    assert (statistics["total_numeric_cells"], statistics["mismatched_cells"]) == (8, 2)
    assert statistics["mean_abs_error"] == 2.5 / 8
    assert statistics["rms_abs_error"] == pytest.approx((4.25 / 8) ** 0.5)
    assert (series["expected"], series["actual"]) == ([10, 20, 30, 40], [10, 20.5, 30, 42])
    assert series["error"] == [0, 0.5, 0, 2]
    assert series["allowed"] == pytest.approx([0.01, 0.0205, 0.03, 0.042])


def test_a_shard_knows_that_it_is_one_of_two(fresh):
    done = fresh.symtest("merge", "shard-1.zip", "--output-format=json", exits=1)
    assert json.loads(done.stdout)["errors"] == ["shard 2 of 2 is missing"]


def test_shards_merge_into_an_archive_that_keeps_their_values_and_changes(fresh):
    fresh.symtest("merge", "shard-1.zip", "shard-2.zip", "--archive=both.zip", exits=1)
    done = fresh.symtest(
        "merge", "both.zip", "--output-format=json", "--html-report=r.html", exits=1
    )
    assert_json_is_whole(json.loads(done.stdout))
    assert_html_is_whole((fresh / "r.html").read_text())
    fresh.symtest("accept", "--all", "--from=both.zip")
    assert_all_is_accepted(fresh)
