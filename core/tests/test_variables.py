import pickle
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Action, Call, Case, Location, Plugins, Session, Spelling, Status, Step, run_case

HERE = Location("spec", 1)
CONSTANTS = {"name": "VALUE", "web.url": "URL", "tricky": "${name}"}


class Request(NamedTuple):
    marked: str
    plain: str


def perform(call, action, **fields):
    plugins = Plugins(entries=[])
    plugins.provide("do", action)
    case = Case("t", HERE, (Step("s", (call,)),), constants=CONSTANTS, **fields)
    with Session(plugins) as session:
        # As a worker process would get it.
        return run_case(session, pickle.loads(pickle.dumps(case)))


def received(call):
    calls = []

    class Keep(Action):
        def run(self, context, call):
            calls.append(call)

    assert perform(call, Keep).status is Status.PASSED
    return calls[0]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("${name} at ${web.url}", "VALUE at URL"),
        ("$${web.url}", "${web.url}"),
        ("${tricky}", "${name}"),
        (
            "$name $$ ${HOME} $${HOME} ${maven.version}",
            "$name $$ ${HOME} $${HOME} ${maven.version}",
        ),
    ],
)
def test_arguments_and_options_are_filled_in_once(written, seen):
    call = received(Call("do", HERE, (written,), {"deep": [{"er": written}]}))
    assert (call.args, call.options) == ((seen,), {"deep": [{"er": seen}]})


def test_in_a_request_only_marked_text_is_filled_in():
    percent = Spelling(r"%%|\$%(\w+)%")
    request = Request(percent.mark("$%name% ${name}"), "${name}")
    assert received(Call("do", HERE, request=request)).request == ("VALUE ${name}", "${name}")


def test_an_action_that_expands_or_passes_on_its_arguments_changes_nothing():
    seen = []

    class Old(Action):
        def run(self, context, call):
            seen.append(context.expand(call.args[0]))
            if len(seen) == 1:
                context.perform(Call("do", HERE, (call.args[0], "<${name}>")))
            else:
                seen.append(call.args[1])

    perform(Call("do", HERE, ("${tricky}",)), Old)
    assert seen == ["${name}", "${name}", "<VALUE>"]


def test_a_misspelt_key_is_an_error_that_no_expected_failure_excuses():
    class Nothing(Action):
        def run(self, context, call):
            pass

    result = perform(Call("do", HERE, ("${web.ulr}",)), Nothing, expected_failure="")
    assert result.status is Status.ERROR
    assert result.message == "unknown variable 'web.ulr'; did you mean 'web.url'?"


@settings(derandomize=True, deadline=None)
@given(st.text("${}a. \\1"))
def test_a_value_arrives_as_it_is(value):
    assert Spelling().fill("<${a}|${a}>", {"a": value}) == f"<{value}|{value}>"
