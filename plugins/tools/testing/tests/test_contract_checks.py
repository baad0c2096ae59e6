"""The contract checks can fail, and name the broken rule."""

from dataclasses import dataclass

import pytest

from symtest import Action, Comparator, Comparison, Difference, Filter
from symtest import testing as kit


@dataclass
class Blind(Comparator):
    def compare(self, baseline, actual, context):
        return Comparison()


class Placeless(Comparator):
    def compare(self, baseline, actual, context):
        return Comparison(total=int(baseline.read_bytes() != actual.read_bytes()))


class Forgiving(Comparator):
    def compare(self, baseline, actual, context):
        old, new = (path.exists() and path.read_bytes() for path in (baseline, actual))
        return Comparison((Difference("all"),) * (old != new))


class Lax(Forgiving):
    def __init__(self, **options):
        pass


@pytest.mark.parametrize(
    ("plugin", "rule"),
    [
        (Blind, "is found"),
        (Placeless, "has a place"),
        (Forgiving, "missing file"),
        (Lax, "unknown option"),
    ],
)
def test_a_broken_comparator_is_caught(project, plugin, rule):
    with pytest.raises(AssertionError, match=rule):
        kit.check_comparator(plugin, project.write("a", "1"), project.write("b", "2"))


class Counting(Filter):
    seen = 0

    def apply(self, lines, context):
        for line in lines:
            self.seen += 1
            yield f"{self.seen} {line}"


def test_a_filter_that_keeps_state_is_caught():
    with pytest.raises(AssertionError, match="keeps nothing"):
        kit.check_filter(Counting, ["a"])


class Unchecked(Action):
    def run(self, context, call):
        context.emit(call.text, b"done")


def test_an_action_that_takes_any_arguments_is_caught():
    with pytest.raises(AssertionError, match="refuses bad arguments"):
        kit.check_action(Unchecked, good=["a"], bad=[])
