"""The `bfan` command. tests/conformance holds it against bfan's own behaviour."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

DEFINITION = """
steps:
  - greet:
      - run: echo hello
      - diff: result/transcript.greet reference/transcript.greet
"""


@pytest.fixture
def bfan(project):
    for name, reference in (("good", "hello\n"), ("stale", "goodbye\n")):
        project.write(f"{name}.btest/def.yaml", DEFINITION)
        project.write(f"{name}.btest/reference/transcript.greet", reference)

    def run(*args, exits):
        done = subprocess.run(
            ["bfan", *args],
            cwd=project.folder,
            env=project.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout

    return run


def test_a_run_takes_only_btests_and_writes_the_lists_and_the_report(project, bfan):
    project.write("other.txtar", "exec true\n")
    bfan("run", "--genXml", exits=1)
    assert (project / "passed_list.txt").read_text() == "good.btest\n"
    assert (project / "failed_list.txt").read_text() == "stale.btest\n"
    cases = ElementTree.parse(project / "report.xml").iter("testcase")
    failures = {case.get("name"): len(case.findall("failure")) for case in cases}
    assert failures == {"good.btest": 0, "stale.btest": 1}


def test_a_stale_reference_is_shown_updated_and_then_passes(project, bfan):
    bfan("run", "stale.btest", exits=1)
    assert "-goodbye\n+hello\n" in bfan("diff", "stale.btest", exits=1)
    bfan("update", "failed_list.txt", exits=0)
    bfan("run", "stale.btest", "--clearPassed", exits=0)
    assert not (project / "stale.btest/result").exists()


def test_the_json_view_is_one_event_a_line(bfan):
    printed = bfan("run", "good.btest", "--view=jsonSummary", exits=0)
    events = [json.loads(line) for line in printed.splitlines()]
    assert [event["event"] for event in events] == ["addTest", "startTest", "endTest", "finish"]
    assert (events[2]["testName"], events[2]["status"]) == ("good.btest", True)
