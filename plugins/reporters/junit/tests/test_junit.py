import json
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Status
from symtest.testing import run_suite
from symtest_junit import Row, render

CASES = """
test_cases:
  - {name: passes, command: sh -c "echo out; echo err >&2", expected: {return_code: 0}}
  - {name: fails, command: "false", expected: {return_code: 0}}
  - {name: waits, depends_on: [fails], command: "true", expected: {}}
  - {name: known, expected_failure: true, xfail_reason: old bug, command: "false", expected: {return_code: 0}}
  - {name: mended, expected_failure: true, command: "true", expected: {return_code: 0}}
  - {name: hangs, command: sleep 600, timeout: 0.05, expected: {}}
"""


def test_each_status_has_its_element_and_the_totals_agree(project):
    project.write("test_cases.yaml", CASES)
    run_suite(project.folder, "--junit-xml=out/report.xml")
    suite = ElementTree.parse(project / "out/report.xml").find("testsuite")
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    assert {name: [child.tag for child in case] for name, case in cases.items()} == {
        "passes": ["system-out", "system-err"],
        "fails": ["failure"],
        "waits": ["skipped"],
        "known": ["skipped"],
        "mended": ["failure"],
        "hangs": ["error"],
    }
    totals = [suite.get(key) for key in ("tests", "failures", "errors", "skipped")]
    assert totals == ["6", "2", "1", "2"]
    assert [child.text for child in cases["passes"]] == ["out\n", "err\n"]
    assert cases["known"].find("skipped").get("message") == "expected failure: old bug"
    failure = cases["fails"].find("failure")
    assert failure.get("type") == "return_code"
    assert "test_cases.yaml:3: return code is 1, expected 0" in failure.text


def test_text_that_xml_cannot_hold_still_gives_a_well_formed_report():
    row = Row("a<b>\0", "file", 1.25, Status.PASSED, stdout="\x1b[1mé & \udcff")
    case = ElementTree.fromstring(render("suite", [row], 0, 2)).find("testsuite/testcase")
    assert (case.get("name"), case.get("time")) == ("a<b>?", "1.250")
    assert case.findtext("system-out") == "?[1mé & ?"


def identities(project, *args):
    run_suite(project.folder, *args, "--junit-xml=j.xml")
    cases = ElementTree.parse(project / "j.xml").iter("testcase")
    return sorted((case.get("classname"), case.get("name")) for case in cases)


def named(*names):
    cases = [{"name": name, "command": "true", "expected": {"return_code": 0}} for name in names]
    return json.dumps({"test_cases": cases})


def test_a_classname_keeps_its_suffix_only_where_it_must(project):
    project.write("a/test_cases.json", named("smoke", "own"))
    project.write("a/test_cases.yaml", named("smoke"))
    project.write("b/test_cases.yaml", named("smoke", "smoke"))
    assert identities(project) == [
        ("a/test_cases", "own"),
        ("a/test_cases.json", "smoke"),
        ("a/test_cases.yaml", "smoke"),
        ("b/test_cases", "smoke"),
        ("b/test_cases", "smoke#2"),
    ]


def test_repeats_and_names_that_xml_makes_alike_are_numbered(project):
    project.write("test_cases.json", named("t", "t (2)", "u\x01", "u\x02"))
    names = [name for _, name in identities(project, "--repeat=2")]
    assert names == ["t", "t (2)", "t (2) (2)", "t (3)", "u?", "u? (2)", "u? (3)", "u? (4)"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_comes_back_but_for_what_xml_cannot_hold(text):
    row = Row(text, text, 0, Status.FAILED, text, text, text, text, text)
    case = ElementTree.fromstring(render(text, [row], 0, 0)).find("testsuite/testcase")
    for read in (case.get("name"), case.findtext("failure")):
        for written, got in zip(text, read, strict=True):
            assert got == written or (got == "?" and not written.isprintable())
