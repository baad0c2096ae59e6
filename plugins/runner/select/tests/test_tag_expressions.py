import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_select import parse_tags

EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "c", "True", "False"]),
    lambda inner: st.one_of(
        inner.map("not {}".format),
        inner.map("({})".format),
        st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner),
    ),
)


@settings(derandomize=True, deadline=None)
@given(EXPRESSIONS, st.sets(st.sampled_from("abc")))
def test_precedence_is_pythons(expression, tags):
    assert parse_tags(expression)[0](tags) == eval(
        expression, {name: name in tags for name in "abc"}
    )


def test_a_tag_may_hold_punctuation_or_quoted_spaces():
    assert parse_tags('x86-64 and "two words"')[0]({"x86-64", "two words"})


@pytest.mark.parametrize(
    "text", ["", "a b", "a and", "(a", "a)", "a AND b", "(" * 9999, "exit()"], ids=lambda t: t[:9]
)
def test_a_malformed_expression_is_an_error(text):
    with pytest.raises(SymtestError, match="tag expression"):
        parse_tags(text)


def test_an_unknown_name_beside_a_known_one_stops_only_a_strict_run(project):
    project.write("a.txtar", "exec true\n")
    assert "unknown test 'gone'" in project.symtest("run", "-ta.txtar", "-tgone").stderr
    said = project.symtest("run", "-ta.txtar", "-tgone", "--strict", exits=2).stderr
    assert "error: unknown test 'gone'" in said
