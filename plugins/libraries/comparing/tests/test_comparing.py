from dataclasses import dataclass

import pytest

from symtest import Comparator, Comparison, SymtestError
from symtest_comparing import Request, parse_pairs
from symtest_comparing.diff import diff_texts
from symtest_comparing.noise import double_numbers, is_rounding
from symtest_explain import Evidence, is_abridged


def request(project, context, name, old, new, **options):
    baseline, actual = project.write(f"old/{name}", old), project.write(f"new/{name}", new)
    return Request.of(baseline, actual, options, context, actual)


@pytest.mark.parametrize(
    ("name", "options", "kind"),
    [("a.CSV", {}, "csv"), ("a", {}, "binary"), ("a", {"filters": "trim"}, "text")],
)
def test_the_extension_picks_the_comparator(project, context, name, options, kind):
    found = request(project, context, name, "1\n", "2\n", **options).run(context)
    assert (Evidence.of(found).type, found.count) == (kind, 1)


def test_filters_work_on_both_sides_and_a_diff_names_the_originals(project, context):
    found = request(project, context, "a.log", "pid 1\nx\n", "pid 2\ny\n", filters="pids").run(
        context
    )
    assert found.count == 1 and "new/a.log (filtered)" in found.diff


def test_a_comparator_says_whether_filters_can_work_on_its_files(project, context):
    @dataclass
    class Mesh(Comparator):
        compares_lines = False

        def compare(self, baseline, actual, context):
            return Comparison()

    context.session.plugins.provide("mesh", Mesh)
    with pytest.raises(SymtestError, match="filters work on lines of text, not on type mesh"):
        request(project, context, "a", "", "", type="mesh", filters="trim")


def test_a_repeated_key_makes_a_list():
    assert parse_pairs(["a=1", "b=x=y", "a=2"]) == {"a": ["1", "2"], "b": "x=y"}


def test_a_diff_knows_when_it_leaves_something_out():
    assert not is_abridged(diff_texts("a\nb", "a\nc"))
    assert is_abridged(diff_texts("x" * 999, "x" * 998 + "y"))
    assert is_abridged(diff_texts("\n".join(map(str, range(99))), "other"))


def test_only_data_is_doubled(project):
    source = project.write("a", '<?xml version="1.0"?> x1 v1.2.3 0 1.5 -2e3\n')
    double_numbers(source, project / "b")
    assert (project / "b").read_text() == '<?xml version="1.0"?> x1 v1.2.3 0 3.0 -4E+3\n'


def test_rounding_widens_a_tolerance_and_a_flip_is_no_noise():
    limits = {}
    assert is_rounding("u", [1.5, 1.5 + 1e-9, 1.5 - 1e-9], limits) and limits == {"rtol": 1e-7}
    assert not is_rounding("id", ["a7", "b9", "c2"], limits)
    with pytest.raises(SymtestError, match="status is 200 or 500"):
        is_rounding("status", [200, 500, 200], limits)
