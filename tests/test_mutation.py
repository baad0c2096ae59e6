"""The quick mutation campaign, and proof that it can fail. tests/mutation/run.py is the long one."""

import shlex
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from symtest import Comparison

sys.path.insert(0, str(Path(__file__).parent))

from mutation import campaign, run
from mutation.model import FORMATS
from mutation.targets import TARGETS

SEED = 1

TOO_WIDE = """
import re

class Filter:
    def __init__(self, out):
        self.out = out

    def write(self, line):
        return self.out.write(re.sub("[0-9]+", "N", line))
"""


def faults(outcomes):
    return {each.change: each.fault for each in outcomes if each.fault}


def plant(monkeypatch, name, compare):
    (comparator,) = entry_points(group="symtest.comparators", name=name)
    monkeypatch.setattr(comparator.load(), "compare", compare)


@pytest.mark.parametrize("family", sorted({each.family for each in TARGETS.values()}))
def test_significant_changes_are_red_and_free_ones_green(family, tmp_path):
    targets = [each for each in TARGETS.values() if each.family == family]
    outcomes = campaign.run(campaign.pairwise_round(targets, SEED), tmp_path)
    found = [each.describe() for each in outcomes if each.fault]
    assert not found, "\n".join(found)
    killed = {(each.origin.target, each.origin.form) for each in outcomes if each.seen == "red"}
    assert killed == {(each.name, form) for each in targets for form in each.forms}


@pytest.mark.parametrize("group", ["symtest.comparators", "symtest.filters"])
def test_every_standard_plugin_is_a_target_in_every_format(group):
    points = [*entry_points(group=group), *entry_points(group=group.replace(".", ".yielding."))]
    names = {each.name for each in points if each.value.startswith("symtest_")}
    names = {name for name in names if not name.startswith(".")}
    assert names
    assert names <= {name for name, each in TARGETS.items() if set(FORMATS) <= set(each.forms)}


def test_every_format_has_a_target():
    groups = ("symtest.loaders", "symtest.yielding.lazy_loaders")
    points = [each for group in groups for each in entry_points(group=group)]
    names = {each.name for each in points if each.value.startswith("symtest_")}
    formats = {form.partition(":")[0] for each in TARGETS.values() for form in each.forms}
    assert {name for name in names if not name.startswith(".")} == formats


def test_the_quick_campaign_leaves_out_no_change():
    target = TARGETS["pids"]
    samples = campaign.full_round([target], SEED, 0)
    quick = {trial.change for trial in campaign.pairwise_round([target], SEED)}
    assert quick == {trial.change for sample in samples for trial in sample}


def test_a_lax_comparator_leaves_survivors(tmp_path, monkeypatch):
    def by_size(self, baseline, actual, context):
        return Comparison(total=abs(baseline.stat().st_size - actual.stat().st_size))

    plant(monkeypatch, "binary", by_size)
    outcomes = campaign.run(campaign.draw(TARGETS["binary"], "txtar", SEED, 0), tmp_path)
    assert faults(outcomes) == {"a bit": "survivor", "a bit of the last byte": "survivor"}


def test_a_filter_that_is_too_wide_leaves_a_survivor(tmp_path):
    (tmp_path / "filters").mkdir()
    (tmp_path / "filters/pids.py").write_text(TOO_WIDE)
    chosen = (campaign.UNCHANGED, "a number after the noise")
    trials = [t for t in campaign.draw(TARGETS["pids"], "cases", SEED, 0) if t.change in chosen]
    assert faults(campaign.run(trials, tmp_path)) == {"a number after the noise": "survivor"}


def test_a_crash_kills_no_mutant(tmp_path, monkeypatch):
    def crashing(self, baseline, actual, context):
        assert baseline.read_bytes() == actual.read_bytes()
        return Comparison()

    plant(monkeypatch, "binary", crashing)
    outcomes = campaign.run(campaign.draw(TARGETS["binary-range"], "btest", SEED, 0), tmp_path)
    assert [each.seen for each in outcomes] == ["green"] + ["broken"] * 5


def test_an_invalid_spec_kills_no_mutant_and_spoils_no_other(tmp_path):
    trials = campaign.draw(TARGETS["resp-code"], "txtar", SEED, 0)
    trials[1] = trials[1]._replace(result=["no such word"])
    assert faults(campaign.run(trials, tmp_path)) == {trials[1].change: "broken"}


def test_a_false_alarm_comes_with_a_command_that_repeats_it(tmp_path, monkeypatch, capsys):
    def by_bytes(self, baseline, actual, context):
        return Comparison(total=int(baseline.read_bytes() != actual.read_bytes()))

    plant(monkeypatch, "json", by_bytes)
    outcomes = campaign.run(campaign.draw(TARGETS["json-keys"], "cases", 7, 3), tmp_path)
    assert run.report(outcomes) == 1
    *_, heading, _, command = capsys.readouterr().out.splitlines()
    assert heading == "false alarm: json-keys in cases: the order of items"

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert run.main(shlex.split(command)[2:]) == 1
    assert heading in capsys.readouterr().out
    (kept,) = tmp_path.glob("mutant-*/1/a.json")
    assert kept.read_bytes() == (tmp_path / f"{len(outcomes) - 1}/a.json").read_bytes()
