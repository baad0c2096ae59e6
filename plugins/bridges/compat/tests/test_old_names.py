import pytest

import symtest
from symtest import api
from symtest.file_comparator import BaseComparator, ComparatorFactory
from symtest.runners.parallel_json_runner import ParallelJSONRunner


class FirstLine(BaseComparator):
    def read_content(self, path, start_line=0, end_line=None, start_column=0, end_column=None):
        return path.read_text().splitlines()[start_line : end_line + 1]

    def compare_content(self, old, new):
        return old == new, [], False


def test_a_comparator_registered_by_hand_gets_a_range_from_zero(project):
    project.write("a", "same\none\n")
    project.write("b", "same\ntwo\n")
    entry = "{name: n%d, command: echo, expected: {compare_files: [{type: FIRST, actual: a, baseline: b, end_line: %d}]}}"
    project.write("s.yaml", f"test_cases: [{entry % (1, 1)}, {entry % (2, 2)}]")
    ComparatorFactory.register_comparator("first", FirstLine)
    try:
        runner = ParallelJSONRunner("s.yaml", project.folder, 2, "process")
        assert not runner.run_tests()
    finally:
        ComparatorFactory.reset()
    assert {d["name"]: d["status"] for d in runner.results["details"]} == {
        "n1": "passed",
        "n2": "failed",
    }


def test_the_factory_and_assertions_reach_the_standard_comparators(project):
    old, new = project.write("a.csv", "1.0\n"), project.write("b.csv", "1.1\n")
    assert ComparatorFactory.create_comparator("csv", rtol=0.2).compare_files(old, new).identical
    with pytest.raises(AssertionError, match="row 1, column 1"):
        symtest.Assertions.compare_files("b.csv", "a.csv", workspace=project.folder)


def test_a_load_error_exits(project):
    with pytest.raises(SystemExit, match="no such file"):
        symtest.JSONRunner(workspace=project.folder).run_tests()


def test_the_api_loads_selects_and_runs(project):
    project.write(
        "s.yaml",
        "test_cases: [{name: a, tags: [x], command: '{p}', expected: {return_code: 0}}, {name: b, command: echo, expected: {}}]",
    )
    cases = api.select(
        api.load("s.yaml", workspace=project.folder, variables={"p": "false"}), tags="x"
    )
    report = api.run(cases, workers=2, workspace=project.folder)
    assert [(result.case.name, result.status) for result in report.results] == [
        ("a", symtest.Status.FAILED)
    ]
