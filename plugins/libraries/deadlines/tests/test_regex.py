import re
import threading

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import Cancelled, Failed, Status
from symtest_deadlines import Regex, deadline

WORDS = Regex(r"^(\w+ ?)+$")
TRAP = "a" * 60 + "!"


def matchers():
    family = psutil.Process().children(recursive=True)
    return [
        each
        for each in family
        if each.status() != "zombie" and "matcher.main" in " ".join(each.cmdline())
    ]


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (WORDS.pattern, TRAP),
        (r"(a|aa)+$", TRAP),
        (r"(?=(a+)+$)", TRAP),
        ("a?" * 50 + "a" * 50, "a" * 50),
        (r"(|){60}(?!)", ""),
        (r".*.*.*.*.*x", "a" * 2000),
        (r"\s+$", " " * 500_000 + "x"),
    ],
    ids=range(7),
)
def test_a_slow_search_ends_at_the_deadline_and_leaves_no_process(context, pattern, text):
    with pytest.raises(Failed, match="the check timed out"), deadline(context, 0.05, "the check"):
        Regex(pattern).found_in(text, context)
    assert not matchers()


@pytest.mark.parametrize(
    "use",
    [
        lambda context: WORDS.fullmatch(TRAP, context),
        lambda context: list(WORDS.select(["ok"] * 999 + [TRAP], context)),
        lambda context: list(WORDS.substitute([TRAP], "", context)),
    ],
)
def test_outside_any_deadline_there_is_a_default_limit(context, monkeypatch, use):
    monkeypatch.setattr("symtest_deadlines._regex.DEFAULT_SECONDS", 0.1)
    with pytest.raises(Failed, match=r"the regex .* timed out after 0.1 s"):
        use(context)


def test_another_thread_runs_meanwhile_and_can_cancel(context):
    threading.Timer(0.1, context.session.cancel).start()
    with pytest.raises(Cancelled):
        WORDS.found_in(TRAP, context)
    assert not matchers()


def test_an_ordinary_check_starts_no_process(context):
    assert Regex(r"took \d+\.\d+ s").found_in("it took 1.5 s\n", context)
    assert not matchers()


def test_one_matcher_serves_many_checks_and_ends_with_the_run(context):
    assert all(WORDS.found_in("word " * size, context) for size in range(20, 30))
    assert len(matchers()) == 1
    context.session.tear_down()
    assert not matchers()


def test_a_killed_matcher_is_an_error_and_is_replaced(context):
    assert WORDS.found_in("a" * 60, context)
    matchers()[0].kill()
    with pytest.raises(Failed, match="died") as caught:
        WORDS.found_in("a" * 60, context)
    assert caught.value.failure.status is Status.ERROR
    assert WORDS.found_in("a" * 60, context)


def test_a_match_may_span_the_pieces_of_a_long_text(context):
    assert Regex(r"^é(x+)y$").search("é" + "x" * 3_000_000 + "y", context)[1] == "x" * 3_000_000


def test_many_lines_keep_their_order(context):
    lines = [f"{number} " * (40 if number % 5000 == 0 else 1) for number in range(30_000)]
    pattern = r"\d*7\d* \d*"
    assert list(Regex(pattern).select(lines, context)) == [x for x in lines if "7" in x]


@pytest.mark.parametrize("pattern", ["(", "a{99999999999999999999}", "(" * 5000], ids=range(3))
def test_a_bad_pattern_is_refused_at_once(pattern):
    with pytest.raises(re.error):
        Regex(pattern)


@pytest.mark.parametrize("replacement", [r"\2", r"\g<other>", "\\"])
def test_a_bad_replacement_is_refused_at_once(context, replacement):
    with pytest.raises(re.error):
        Regex("(?P<name>a)").substitute([], replacement, context)


PARTS = ["a", "B*", ".+?", r"\w", "(a|b)", "(c)?", "^", "$", r"\b", "a{e<=1}", "[^a]", "(?<!a)"]
TEXTS = st.text(st.sampled_from("abBé \n\0\udcff"), max_size=8)


@pytest.mark.parametrize("steps_in_place", [0, 1e40])
@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    pattern=st.lists(st.sampled_from(PARTS), max_size=4).map("".join),
    flags=st.sampled_from([0, re.IGNORECASE, re.MULTILINE | re.DOTALL, re.ASCII]),
    text=TEXTS,
    lines=st.lists(TEXTS),
)
def test_it_means_what_re_means(context, monkeypatch, steps_in_place, pattern, flags, text, lines):
    monkeypatch.setattr("symtest_deadlines._regex._STEPS_IN_PLACE", steps_in_place)
    ours, plain = Regex(pattern, flags), re.compile(pattern, flags)
    match = plain.search(text)
    assert ours.found_in(text, context) == bool(match)
    assert ours.search(text, context) == (match and (match[0], *match.groups()))
    assert ours.fullmatch(text, context) == bool(plain.fullmatch(text))
    assert ours.count(text, context) == len(plain.findall(text))
    for keep in (True, False):
        selected = [line for line in lines if bool(plain.search(line)) == keep]
        assert list(ours.select(lines, context, keep=keep)) == selected
    replaced = [plain.sub(r"<\g<0>>", line) for line in lines]
    assert list(ours.substitute(lines, r"<\g<0>>", context)) == replaced
