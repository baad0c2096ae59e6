import pickle
from dataclasses import dataclass

import pytest

from symtest import (
    Action,
    Baseline,
    Call,
    Case,
    Failed,
    Fixture,
    FixtureSpec,
    Location,
    Plugins,
    Proposal,
    Resource,
    Session,
    Skipped,
    Status,
    Step,
    run_case,
)

HERE = Location("spec", 1)
PROPOSAL = Proposal(Baseline("/baseline"), "baseline", None, None)


@pytest.fixture
def log():
    return []


@pytest.fixture
def session(log):
    class Do(Action):
        def run(self, context, call):
            log.append(word := call.args[0])
            if word == "fail" or (word == "flake" and log.count(word) < 2):
                raise Failed("no")
            if word == "stale":
                raise Failed("stale", proposals=[PROPOSAL])
            if word == "skip":
                raise Skipped("not today")
            if word == "crash":
                raise SystemExit(0)

    @dataclass
    class Marker(Fixture):
        breaks: str = ""

        def start(self, name, context):
            log.append(f"+{name}")
            context.defer(lambda: log.append(f"-{name}") or 1 / (self.breaks != "teardown"))
            if self.breaks == "setup":
                raise Failed("cannot start")
            return Resource()

    plugins = Plugins(entries=[])
    plugins.provide("do", Do)
    plugins.provide("marker", Marker)
    with Session(plugins) as made:
        yield made


def case(*steps, retries=0, **fields):
    """Each step is a string of words; one that ends in ? is a check."""

    def call(word):
        return Call("do", HERE, (word.rstrip("?"),), check="c" * word.endswith("?"))

    made = tuple(Step(words, tuple(map(call, words.split())), retries) for words in steps)
    return Case("t", HERE, made, **fields)


def fixture(name, scope="test", **config):
    return FixtureSpec(name, "marker", HERE, config, scope)


def test_a_failure_stops_the_test_after_the_checks_under_it(session, log):
    result = run_case(session, case("a fail? b? c", "d"))
    assert (result.status, log) == (Status.FAILED, ["a", "fail", "b"])
    assert pickle.loads(pickle.dumps(result)) == result


def test_checks_do_not_judge_an_action_that_failed(session, log):
    run_case(session, case("fail b?"))
    assert log == ["fail"]


def test_a_test_may_keep_going(session, log):
    result = run_case(session, case("fail a", "fail", keep_going=True))
    assert (len(result.failures), log) == (2, ["fail", "a", "fail"])


def test_a_pass_on_retry_is_flaky(session):
    result = run_case(session, case("flake", "a", retries=3))
    assert (result.status, result.flaky, len(result.steps[0].attempts)) == (Status.PASSED, True, 2)


@pytest.mark.parametrize(
    ("word", "status"),
    [
        ("fail", Status.XFAILED),
        ("a", Status.XPASSED),
        ("crash", Status.ERROR),
        ("skip", Status.SKIPPED),
    ],
)
def test_an_expected_failure_excuses_no_plugin_fault(session, word, status):
    assert run_case(session, case(word, expected_failure="")).status is status


def test_a_crash_names_the_plugin(session):
    assert "action 'do' crashed" in run_case(session, case("crash")).message


def test_a_baseline_is_offered_only_if_nothing_else_failed(session, log):
    session.accepts_baselines = True
    assert run_case(session, case("stale?", "a")).proposals == (PROPOSAL,)
    assert log == ["stale", "a"]
    assert run_case(session, case("stale?", "fail")).proposals == ()
    assert run_case(session, case("stale?", expected_failure="")).proposals == ()


def test_fixtures_stop_in_reverse_order_each_with_its_scope(session, log):
    test = case(
        "fail", fixtures=(fixture("r", "run"), fixture("s", "run"), fixture("x"), fixture("y"))
    )
    run_case(session, test)
    run_case(session, test)
    assert session.tear_down() == []
    assert " ".join(log) == "+r +s +x +y fail -y -x +x +y fail -y -x -s -r"


@pytest.mark.parametrize("scope", ["test", "run"])
def test_a_failed_setup_fails_each_test_and_is_cleaned_up(session, log, scope):
    test = case("a", fixtures=(fixture("x", scope, breaks="setup"),), expected_failure="")
    assert [run_case(session, test).status for _ in range(2)] == [Status.ERROR] * 2
    session.tear_down()
    assert log == ["+x", "-x"] * (2 if scope == "test" else 1)


def test_a_failed_teardown_is_reported(session):
    assert run_case(
        session, case("a", fixtures=(fixture("x", breaks="teardown"),))
    ).status.fails_run
    run_case(session, case("a", fixtures=(fixture("r", "run", breaks="teardown"),)))
    assert "teardown failed" in session.tear_down()[0].message
