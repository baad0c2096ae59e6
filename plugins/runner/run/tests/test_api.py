"""Finding, choosing and running tests from Python."""

import pytest

from symtest import Reporter, SymtestError, api

CASES = """
test_cases:
  - {name: build, tags: [slow], command: touch built, expected: {return_code: 0}}
  - {name: check, depends_on: [build], command: test -f built, expected: {return_code: 0}}
  - {name: greet, command: "echo {word}", expected: {output_contains: [hello]}}
"""


@pytest.fixture(autouse=True)
def suite(project, monkeypatch):
    project.write("test_cases.yaml", CASES)
    monkeypatch.chdir(project.folder)


def names(cases):
    return [case.name for case in cases]


def test_a_folder_is_searched_for_every_format(project):
    project.write("more/a.txtar", "exec true\n")
    project.write("more/b.btest/def.yaml", "steps: [s: [run: echo]]")
    project.write("more/notes.yaml", "not: a spec")
    assert sorted(case.format for case in api.load(".")) == [
        "btest",
        "cases",
        "cases",
        "cases",
        "txtar",
    ]


def test_tests_are_chosen_by_name_or_tag_and_can_bring_their_dependencies():
    cases = api.load(".")
    with pytest.warns(UserWarning, match="'check' runs without 'build'"):
        assert names(api.select(cases, tags="not slow")) == ["check", "greet"]
    assert names(api.select(cases, names=["check"], with_deps=True)) == ["build", "check"]


def test_a_run_gives_each_result_to_the_caller_and_prints_nothing(capfd):
    finished = []

    class Notes(Reporter):
        def case_finished(self, result):
            finished.append(result.case.name)

    cases = api.load(".", variables={"word": "goodbye"})
    report = api.run(cases, workers=2, reporters=[Notes()])
    statuses = {result.case.name: result.status for result in report.results}
    assert statuses == {"build": "passed", "check": "passed", "greet": "failed"}
    assert not report.ok
    assert sorted(finished) == ["build", "check", "greet"]
    assert capfd.readouterr() == ("", "")


def test_an_empty_selection_is_an_error_unless_it_is_allowed():
    with pytest.raises(SymtestError, match="absent"):
        api.select(api.load("."), tags="absent")
    with pytest.warns(UserWarning, match="unknown tag 'absent'"):
        assert api.select(api.load("."), tags="absent", allow_empty=True) == []


def test_a_misspelt_option_is_refused_before_anything_runs(project):
    with pytest.raises(SymtestError, match="did you mean 'junit_xml'"):
        api.run(api.load("."), junit_xlm="report.xml")
    assert not (project / "built").exists()
