"""Comparing from Python, as symtest-cli's manual does it and as symtest 0.1.0 did."""

import json
import sys
from pathlib import Path

import pytest

from symtest import Assertions, PluginError, TestCase
from symtest.core.assertions import ValidationError
from symtest.file_comparator import (
    ChannelData,
    ComparatorBase,
    ComparatorFactory,
    CompareContext,
    ComparisonResult,
    Difference,
    ExtractorComparator,
    FileComparator,
)
from symtest.runners import JSONRunner


@pytest.fixture
def want(project):
    return project.write("want.csv", b"x\n1\n")


@pytest.fixture
def got(project):
    return project.write("got.csv", b"x\n2\n")


@pytest.fixture(autouse=True)
def nothing_registered():
    yield
    ComparatorFactory.reset()


class Heat(ExtractorComparator):
    def extract(self, ctx):
        return {"T": ChannelData([1.0, 2.0], [1.0, 3.0]), "p": ChannelData([5.0], [5.0])}


def test_files_that_match_give_a_dictionary_that_equals_true(project, want):
    project.write("same.csv", "x\n1.0\n")
    found = Assertions.compare_files("same.csv", "want.csv", None, want.parent, error_analysis=True)
    assert found["identical"] is True
    assert (found["actual"], found["baseline"], found["type"]) == ("same.csv", "want.csv", "csv")
    assert found["differences"] == [] and found["diff_summary"]["total_differences"] == 0
    assert found["error_stats"]["total_numeric_cells"] == 1
    assert found == True and found != False and found == dict(found)  # noqa: E712


def test_files_that_differ_or_are_missing_raise_with_the_details(want, got):
    with pytest.raises(ValidationError) as raised:
        Assertions.compare_files(got, want)
    (failure,) = raised.value.compare_failures
    assert raised.value.failure_kind == "file_compare" and failure["identical"] is False
    assert failure["differences"][0]["position"] == "row 2, column 1"
    assert failure["diff_summary"]["max_abs_error"] == 1
    with pytest.raises(AssertionError) as raised:
        Assertions.compare_files(got, want.with_name("absent.csv"))
    (failure,) = raised.value.compare_failures
    assert failure["identical"] is False and "does not exist" in failure["error"]


def test_a_result_is_text_json_and_a_page(want, got):
    result = ComparatorFactory.create_comparator("csv").compare_files(want, got)
    assert str(result).splitlines()[:2] == [
        "The files are different: 1 difference",
        "1. row 2, column 1: expected 1.0, got 2.0 (cell_mismatch)",
    ]
    data = json.loads(result.to_json())
    assert (data["identical"], data["file1_size"], data["range"]["end_line"]) == (False, 4, None)
    assert "row 2, column 1" in result.to_html()
    part = ComparatorFactory.create_comparator("text").compare_files(want, got, end_line=0)
    assert str(part) == "The files are identical, lines 1-1"


def test_a_result_shows_no_verdict_that_it_lacks_and_no_markup_of_its_users():
    assert str(ComparisonResult()) == "The comparison has no verdict"
    assert str(ComparisonResult(identical=True, error="lost")) == "Error during comparison: lost"
    result = ComparisonResult(identical=False, differences=[Difference("<b>", float("nan"))])
    assert "<b>" not in result.to_html()
    assert json.loads(result.to_json())["differences"][0]["expected"] == "nan"


def test_the_factorys_auto_compares_text(project, want):
    comparator = ComparatorFactory.create_comparator("auto")
    assert comparator.compare_files(want, project.write("same.csv", b"x\n1\n")).identical is True
    assert comparator.compare_files(want, project.write("near.csv", b"x\n1.0\n")).identical is False


def test_the_factory_refuses_what_it_would_ignore():
    with pytest.raises(ValueError, match="did you mean 'csv'") as raised:
        ComparatorFactory.create_comparator("cvs")
    assert isinstance(raised.value, PluginError)
    with pytest.raises(TypeError, match="unknown option 'rtoll'"):
        ComparatorFactory.create_comparator("csv", rtoll=1)
    with pytest.raises(TypeError, match=r"never call Mine\.compare_content"):

        class Mine(ComparatorFactory.get_comparator_class("csv")):
            def compare_content(self, content1, content2):
                return False, []


def test_a_comparator_takes_the_general_options_and_later_changes(want, got):
    for kind in ("text", "binary", "csv"):
        comparator = ComparatorFactory.create_comparator(kind, verbose=True, error_analysis=True)
        result = comparator.compare_files(want, got)
        assert (result.identical, result.error) == (False, None)
    assert result.error_stats["mean_abs_error"] == 1
    comparator = ComparatorFactory.create_comparator("csv", atol=5)
    assert comparator.atol == 5 and comparator.compare_files(want, got).identical
    comparator.atol = 0
    assert not comparator.compare(CompareContext(actual=got, baseline=want)).identical


def test_paths_among_the_options_start_at_the_workspace(project):
    class Own(ComparatorBase):
        path_params = ("table",)

        def __init__(self, table):
            self.table = table

    ComparatorFactory.register_comparator("own", Own)
    own = ComparatorFactory.create_comparator("own", project.folder, verbose=True, table="t.csv")
    assert own.table == str(project / "t.csv")
    project.write("check.py", "print('checked')")
    script = ComparatorFactory.create_comparator("script", project.folder, script="check.py")
    result = script.compare(CompareContext())
    assert result.identical is True and "checked" in result.command_output


def test_channels_have_statistics_under_both_sets_of_names():
    result = Heat().compare(CompareContext())
    hot = result.channels[0]
    assert (hot.stats["total"], hot.stats["mismatched"], hot.stats["mismatched_cells"]) == (2, 1, 1)
    assert list(result.error_stats) == ["T", "p"] and result.error_stats["p"]["mismatched"] == 0
    assert result.error_stats["total_numeric_cells"] == 3
    assert result.to_dict()["error_stats"].get("max_abs_error") == 1
    assert hot.differences[0].position == hot.to_dict()["differences"][0]["position"] == "T[1]"
    assert str(hot) == "channel 'T': FAIL with rtol=1e-05, atol=1e-08; 1 of 2 values differ"


def test_a_runner_and_assertions_give_them_too(project):
    ComparatorFactory.register_comparator("heat", Heat)
    expected = {"compare_files": [{"type": "heat"}]}
    case = TestCase("a", f'"{Path(sys.executable).as_posix()}"', ["-V"], expected)
    detail = JSONRunner(workspace=project.folder, error_analysis=True).run_single_test(case)
    with pytest.raises(ValidationError) as raised:
        Assertions.compare_files(None, None, "heat")
    for (failure,) in (detail["compare_failures"], raised.value.compare_failures):
        assert list(failure["error_stats"]) == ["T", "p"]
        assert failure["error_stats"]["mismatched_cells"] == 1
        assert failure["diff_summary"]["max_abs_error"] == 1


def test_a_comparator_that_raises_gives_an_error_and_no_pass(want):
    class Broken(ExtractorComparator):
        def extract(self, ctx):
            raise RuntimeError

    result = Broken().compare(CompareContext())
    assert (result.identical, result.error) == (False, "RuntimeError()")
    assert "lacks read_content" in FileComparator().compare_files(want, want).error
    ComparatorFactory.register_comparator("broken", Broken)
    with pytest.raises(ValidationError, match="RuntimeError"):
        Assertions.compare_files(None, None, "broken")


def test_an_abstract_class_in_a_plugin_folder_is_no_comparator(project):
    project.write(
        "own/a_comparator.py",
        "import abc\n"
        "from symtest.file_comparator import ComparatorBase\n"
        "class HalfComparator(ComparatorBase):\n"
        "    @abc.abstractmethod\n"
        "    def rest(self): ...\n"
        "class WholeComparator(ComparatorBase):\n"
        "    comparator_type = 123\n",
    )
    ComparatorFactory.set_plugin_dirs([project / "own"])
    assert {"half", "whole"} & {*ComparatorFactory.get_available_comparators()} == {"whole"}
