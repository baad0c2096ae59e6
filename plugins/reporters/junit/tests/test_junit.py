from xml.etree import ElementTree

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
