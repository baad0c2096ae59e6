"""The spelling of patterns, and their updates."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import Case, Context, Location, PluginError
from symtest_comparing import Chain, UpdateRefused
from symtest_comparing.patterns import Pattern, Sieve
from symtest_flags import OwnVariables

seeded = settings(
    max_examples=200,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def pattern(written, text, context, filters="", **sieve):
    stages = tuple(Chain.parse(filters or None).stages(context))
    return Pattern(written, text, Sieve(stages, **sieve), context, ("want", "got"))


def joined(*pieces, size=12):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


@seeded
@given(
    st.lists(joined("a", "b", "[..]", size=4) | st.just("..."), max_size=4),
    st.lists(joined("a", "b", size=4), max_size=4),
)
def test_the_verdict_is_that_of_a_naive_matcher(context, written, lines):
    regex = "".join(
        r"(.*\n)*" if each == "..." else each.replace("[..]", ".*") + "\n" for each in written
    )
    written, text = ("".join(f"{line}\n" for line in side) for side in (written, lines))
    assert pattern(written, text, context).matches == bool(re.fullmatch(regex, text))


AWKWARD = (*"ab \n\n\r\ufeff\ufdd0", "[..]", "...", "$", "{", "}", "${v}")


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"minds_mark": True},
        {"margin": " \r\n", "minds_last_end": False},
        {"filters": "drop b | trim | sort"},
    ],
)
@seeded
@given(joined(*AWKWARD[:-3], "\n...\n", "${v}", "${two}"), joined(*AWKWARD, "[", "WORK"))
def test_after_an_update_it_matches(context, how, written, text):
    context.variables |= {"v": "a", "two": "a\n[..]"}
    text = text.replace("WORK", str(context.folder))
    before = pattern(written, text, context, **how)
    assert before.compare().identical == before.matches
    try:
        assert pattern(before.updated(), text, context, **how).matches
    except UpdateRefused:
        assert "filters" in how and not before.matches


@seeded
@given(joined(*AWKWARD), joined(*AWKWARD))
def test_a_new_baseline_matches_nothing_else(context, text, other):
    context.variables["v"] = "a"
    new = pattern("", text, context).updated()
    rivals = (other, text.replace("[..]", "x"), text.replace("...", "x"), text.replace("${v}", "a"))
    for rival in rivals:
        if text.removeprefix("\ufeff") != rival.removeprefix("\ufeff"):
            assert not pattern(new, rival, context).matches


def test_output_that_looks_like_a_pattern_is_quoted(context):
    text = f"[..]\n...\nwait...\n${{x}} $5\n${context.folder}/a {context.folder}2\n"
    assert pattern("", text, context).updated() == (
        f"${{[..]}}\n${{...}}\nwait...\n$${{x}} $5\n${{$}}${{work}}/a {context.folder}2\n"
    )


def test_variables_and_their_order(context):
    own = OwnVariables({"a": "own", "b": "own", "c": "own"})
    case = Case("t", Location("t"), (), constants={"a": "fixed", "b": "fixed"}, traits=(own,))
    with Context(context.session, case) as test:
        test.variables["a"] = "captured"
        text = f"captured fixed own {test.folder} ${{a:-1}}"
        assert pattern("${a} ${b} ${c} ${work} ${a:-1}", text, test).matches


@pytest.mark.parametrize("value", ["[..]", "...", "${work}", "a\n...\nb"])
def test_a_value_is_plain_text(context, value):
    context.variables["v"] = value
    assert pattern("${v}\n", f"{value}\n", context).matches
    assert not pattern("${v}\n", "a\nx\nb\n", context).matches
    assert not pattern("${v}\n", "x\n", context).matches
    assert pattern("${v}\n1\n", f"{value}\n2\n", context).updated() == "${v}\n2\n"


def test_an_unknown_variable_is_an_error(context):
    with pytest.raises(PluginError, match=r"want, line 2: unknown variable 'wrok'.*\$\$\{wrok\}"):
        pattern("a\n${wrok}\n", "", context)


@pytest.mark.parametrize(
    ("old", "line", "new"),
    [
        ("pid [..] sold 3", "pid 41 sold 4", "pid [..] sold 4"),
        ("sold 3 in [..]ms", "sold 4 in 17ms", "sold 4 in [..]ms"),
        ("[..]: 3 on port ${v}", "noon: 4 on port 80", "[..]: 4 on port ${v}"),
        ("result [..] ok", "result 12 FAILED", "result 12 FAILED"),
        ("note: [..]", "error: disk", "error: disk"),
        ("port ${v}", "port 8080", "port 8080"),
        ("b 1 b [..]", "b 2 b 99", "b 2 b 99"),
    ],
)
def test_a_changed_line_keeps_the_wildcards_that_the_change_is_not_beside(context, old, line, new):
    context.variables["v"] = "80"
    assert pattern(old, line, context).updated() == new


def test_an_update_never_leaves_only_gaps(context):
    assert pattern("...\ntotal 3\n", "", context).updated() == ""


@pytest.mark.parametrize(
    ("filters", "written", "text", "reason"),
    [
        ("drop [0-9]", "ERROR [..]\nok [..]\n", "ERROR 1\nok 5\n", r"its line 'ERROR \[..\]'"),
        ("drop [0-9]", "ERROR [..]\nold\n", "ERROR 1\nnew\n", "its line 'ERROR"),
        ("keep [0-9]", "x [..]\ny 1\n", "x 1\ny 1\n", "its line 'x"),
        ("unique", "x [..]\nx [..]\n", "x 1\nx 2\n", "its line 'x"),
        ("drop #", "...\ntotal 3\n", "# a\n", "leave nothing"),
    ],
)
def test_an_update_is_refused_if_the_filters_are_to_blame(context, filters, written, text, reason):
    with pytest.raises(UpdateRefused, match=reason):
        pattern(written, text, context, filters).updated()


def test_a_dropped_line_that_a_wildcard_matches_is_no_obstacle(context):
    written, text = "took [..]\nold\n", "took DEBUG\ntook 5\nnew\n"
    assert pattern(written, text, context, "drop DEBUG").updated() == "took [..]\nnew\n"


@pytest.mark.parametrize(
    ("written", "text", "new"),
    [
        ("result [..]\n", "result 1\rERROR\n", "result [..]\rERROR\n"),
        ("result [..]\n", "result 1\r\n", "result [..]\r\n"),
        ("a [..] z\n", "a 1\r2 z\n", "a 1\r2 z\n"),
    ],
)
def test_a_wildcard_takes_no_cr(context, written, text, new):
    assert not pattern(written, text, context).matches
    assert pattern(written, text, context).updated() == new


def test_the_diff_shows_only_what_differs(context):
    found = pattern("pid [..]\n...\ntotal 3\n", "pid 4\nx\ny\ntotal 4\n", context).compare()
    assert found.diff.splitlines()[3:] == [" pid [..]", " ...", "-total 3", "+total 4"]
    assert found.differences == (("line 3", "total 3\n", "total 4\n", "content"),)


def test_the_last_line_end_counts_unless_a_gap_takes_it(context):
    assert "No newline at end" in pattern("a[..]\n", "ab", context).compare().diff
    assert pattern("a[..]\n", "ab", context).updated() == "a[..]"
    assert pattern("a\n...\n", "a\nb", context).matches


@pytest.mark.parametrize(
    ("filters", "written", "text", "matches"),
    [
        ("keep ^I", "I 1\n...\nI 3\n", "I 1\nD\nI 2\nI 3\nD\n", True),
        ("sort", "a\n...\nb\n", "z\nb\na\n", True),
        ("sort", "a\n...\nb\n", "z\nb\n", False),
        ("durations", "took [..]ms\nin 3s\n", "took 5ms\nin 4s\n", True),
        ("paths", "${work}/[..]\n", "WORK/a\n", True),
        ("columns 2", "1 a\n...\n", "2 a\n3 b\n", True),
        ("replace x ...", "x\n", "anything\n", False),
        ("replace x [..]", "x\n", "anything\n", False),
    ],
)
def test_a_filter_neither_makes_nor_breaks_a_wildcard(context, filters, written, text, matches):
    text = text.replace("WORK", str(context.folder))
    assert pattern(written, text, context, filters).matches == matches


def test_an_update_writes_lines_as_they_were_before_the_filters(context):
    written, text = "# old\npid 1 [..]\n...\npid 1 sold 3\n", "# new\npid 2 x\ny\npid 2 sold 4\n"
    new = pattern(written, text, context, "pids | drop ^#").updated()
    assert new == "# old\npid 1 [..]\n...\npid 2 sold 4\n"


@pytest.mark.parametrize(
    ("written", "warned"), [("...\n", 1), ("...\n#\n...", 1), ("...\n[..]", 0)]
)
def test_a_pattern_that_matches_anything_is_told(context, written, warned):
    pattern(written, "a", context, "drop #").warn_if_idle()
    assert len(context.warnings) == warned
