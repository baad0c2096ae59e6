"""A test has one key, whatever other tests are called."""

import json
from xml.etree import ElementTree

import pytest

SMOKE = "  - {name: smoke, command: test -f %s, expected: {return_code: 0}}\n"


def keys(project, *args):
    listed = json.loads(project.symtest("list", *args, "--output-format=json").stdout)
    return [test["key"] for test in listed]


@pytest.fixture
def namesakes(project):
    """Each `smoke` passes once its own file exists."""
    project.write("a/test_cases.yaml", "test_cases:\n" + SMOKE % "one" + SMOKE % "two")
    project.write("b/test_cases.yaml", "test_cases:\n" + SMOKE % "three")
    project.write("b/t.txtar", "exec true\n")
    return project


def test_a_key_is_the_same_however_the_test_was_found(namesakes):
    in_b = ["b/t.txtar", "b/test_cases.yaml::smoke"]
    assert keys(namesakes) == ["a/test_cases.yaml::smoke", "a/test_cases.yaml::smoke#2", *in_b]
    assert keys(namesakes, "b") == keys(namesakes, "./b/t.txtar", "a/../b/test_cases.yaml") == in_b


def test_a_number_never_makes_the_key_of_another_test(project):
    cases = [{"name": name, "command": "true", "expected": {}} for name in ("a", "a", "a#2")]
    project.write("s.json", json.dumps({"test_cases": cases}))
    assert keys(project, "s.json") == ["s.json::a", "s.json::a#3", "s.json::a#2"]


def test_a_namesakes_pass_clears_no_failure(namesakes):
    namesakes.write("one", ""), namesakes.write("three", "")
    said = namesakes.symtest("run", "a", exits=1).stdout
    assert "-t 'a/test_cases.yaml::smoke#2'" in said
    namesakes.symtest("run", "b")
    namesakes.symtest("run", "-t", "a/test_cases.yaml::smoke")
    failed = ["a/test_cases.yaml::smoke", "a/test_cases.yaml::smoke#2"]
    assert keys(namesakes, "--last-failed") == failed


def test_a_failure_is_found_again_after_namesakes_are_renumbered(namesakes):
    namesakes.write("one", "")
    namesakes.symtest("run", "a", exits=1)
    namesakes.write("a/test_cases.yaml", "test_cases:\n" + SMOKE % "one" * 2 + SMOKE % "two")
    namesakes.symtest("run", "a", "--last-failed", exits=1)


def test_a_failure_saved_under_a_bare_name_stands_until_each_test_has_run(namesakes):
    namesakes.write(".symtest/last_run.json", '{"smoke": {"status": "failed"}}')
    namesakes.write("three", "")
    namesakes.symtest("run", "b")
    assert keys(namesakes, "--last-failed") == [
        "a/test_cases.yaml::smoke",
        "a/test_cases.yaml::smoke#2",
    ]


def test_reports_and_archives_tell_namesakes_apart(namesakes):
    namesakes.symtest("run", "--archive=run.zip", exits=1)
    merged = namesakes.symtest(
        "merge", "run.zip", "--junit-xml=j.xml", "--output-format=json", exits=1
    )
    assert [each["key"] for each in json.loads(merged.stdout)["details"]] == keys(namesakes)
    cases = ElementTree.parse(namesakes / "j.xml").iter("testcase")
    assert [(case.get("classname"), case.get("name")) for case in cases] == [
        ("a/test_cases", "smoke"),
        ("a/test_cases", "smoke#2"),
        ("b/t", "b/t.txtar"),
        ("b/test_cases", "smoke"),
    ]


def test_each_namesake_has_its_own_pending_change(project):
    case = "  - {name: t, command: 'true', expected: {compare_files: [{actual: out.txt, baseline: %s}]}}\n"
    project.write("test_cases.yaml", "test_cases:\n" + case % "a.txt" + case % "b.txt")
    project.write("out.txt", "new\n")
    project.symtest("run", exits=1)
    project.symtest("accept", "test_cases.yaml::t#2")
    assert not (project / "a.txt").exists() and (project / "b.txt").read_text() == "new\n"
