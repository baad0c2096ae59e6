"""Under `strict`, once a comparison gives any tolerance, those that it omits are 0."""

import json

import h5py
import pytest

from symtest.testing import run_suite

# Each differs from its baseline by less than one of the defaults: rtol 1e-5, and atol 1e-8.
OLD, NEW = {"big": 1000.5, "tiny": 1e-12}, {"big": 1000.501, "tiny": 2e-12}
EXTRACT = f"""
import json
pairs = {{name: {{"expected": [old], "actual": [{NEW}[name]]}} for name, old in {OLD}.items()}}
print(json.dumps({{"channels": pairs}}))
"""
PLUGIN = f"""
from symtest.file_comparator import ExtractorComparator
from symtest.file_comparator.extractor_comparator import ChannelData

class MineComparator(ExtractorComparator):
    def __init__(self, unit="m", **rest):
        super().__init__(**rest)

    def extract(self, ctx):
        return {{name: ChannelData([old], [{NEW}[name]]) for name, old in {OLD}.items()}}
"""
KINDS = {
    "csv": ({"actual": "new/a.csv", "baseline": "old/a.csv"}, "tolerances"),
    "h5": ({"actual": "new.h5", "baseline": "old.h5"}, "tolerances"),
    "channels": ({"type": "script_extract", "script": "extract.py"}, "channels"),
    "a plugin for symtest-cli": ({"type": "mine"}, "channels"),
}


@pytest.fixture
def passes(project):
    project.write("extract.py", EXTRACT)
    project.write("comparators/mine_comparator.py", PLUGIN)
    for side, values in (("old", OLD), ("new", NEW)):
        project.write(f"{side}/a.csv", "big,tiny\n{big},{tiny}\n".format(**values))
        with h5py.File(project / f"{side}.h5", "w") as file:
            file.update({name: [value] for name, value in values.items()})

    def verdicts(*comparisons, strict=True):
        write = "touch -c new.h5 new/a.csv new/b.txt"
        cases = [
            {"name": f"t{number}", "command": write, "expected": {"compare_files": [each]}}
            for number, each in enumerate(comparisons)
        ]
        cases = [case | {"strict": strict} for case in cases]
        project.write("test_cases.json", json.dumps({"test_cases": cases}))
        results = run_suite(project.folder).results
        assert not any("warning" in each.message or "cannot" in each.message for each in results)
        return [each.status == "passed" for each in results]

    return verdicts


@pytest.mark.parametrize("kind", KINDS)
def test_any_tolerance_turns_the_defaults_off(passes, kind):
    files, parts = KINDS[kind]
    wanting = [
        {"rtol": 1e-3},
        {"atol": 1e-9},
        {parts: {"big": {"rtol": 1e-3}}},
        {parts: json.dumps({"tiny": {"atol": 1e-9}})},
    ]
    enough = [{}, {"rtol": 1e-3, "atol": 1e-9}, {"rtol": 1e-3, parts: {"tiny": {"atol": 1e-9}}}]
    assert not any(passes(*(files | each for each in wanting)))
    assert all(passes(*(files | each for each in wanting), strict=False))
    assert all(passes(*(files | each for each in enough)))


def test_each_file_of_a_folder_is_a_comparison_of_its_own(passes, project):
    folders = {"actual": "new", "baseline": "old"}
    narrow, wide = {"rtol": 1e-3}, {"types": {"csv": {"rtol": 0.9}}}
    verdicts = passes(folders | narrow, folders | {"types": {"csv": narrow}}, folders | wide)
    assert verdicts == [False, False, True]
    # A tolerance of 0 would free the spelling of the numbers in this text.
    project.write("old/b.txt", "1.0\n")
    project.write("new/b.txt", "1.00\n")
    assert passes(folders | wide) == [False]


def test_the_hint_for_a_failure_says_so(project):
    lines = "compare a.csv b.csv\n-- a.csv --\nx\n1.5\n-- b.csv --\nx\n2.5\n"
    project.write("t.txtar", f"with strict: true\n{lines}")
    (result,) = run_suite(project.folder).results
    assert "turns the defaults off" in result.steps[0].outcomes[-1].comparison.summary
