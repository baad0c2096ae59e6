import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_xml import Xml, _comparator

WORD = st.sampled_from(["", "x", "é"])
ELEMENTS = st.recursive(
    st.just(""),
    lambda inner: st.builds(
        "<{0}{1}>{2}{3}</{0}>{4}".format,
        st.sampled_from("ab"),
        st.sampled_from(["", ' k="1"', ' k="2"']),
        WORD,
        st.lists(inner, max_size=2).map("".join),
        WORD,
    ),
    max_leaves=4,
).map("<r>{}</r>".format)


def places(context, old, new, **options):
    paths = context.folder / "old.xml", context.folder / "new.xml"
    for path, text in zip(paths, (old, new), strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return [each.position for each in Xml(**options).compare(*paths, context).differences]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ELEMENTS, ELEMENTS, st.integers(1, 50))
def test_canonical_documents_match_only_if_equal_whatever_the_block(
    context, monkeypatch, old, new, block
):
    monkeypatch.setattr(_comparator, "BLOCK", block)
    assert (places(context, old, new) == []) == (old == new)
    assert places(context, old, old.replace("><", ">\n <!-- c --> <")) == []


def test_a_tolerance_covers_numbers_in_text_and_attributes(context):
    old, new = (
        '<r><v a="1.0">1.0 2.0</v><v>3</v></r>',
        '<r><v a="1.0001">1.0001  2.0</v><v>4</v></r>',
    )
    assert places(context, old, new, rtol=1e-3) == ["/v[1]"]


def test_ignored_nodes_keep_the_positions_of_the_rest(context):
    old, new = '<r at="1"><t>1</t><v>1</v></r>', '<r at="2"><v>2</v></r>'
    assert places(context, old, new, ignore=("//t", "/r/@at", "//lost")) == ["/v[1]"]
    assert [warning.message for warning in context.warnings] == ["ignore '//lost' matches nothing"]


def test_a_declared_encoding_is_honoured(context):
    latin = '<?xml version="1.0" encoding="latin1"?><r>é</r>'.encode("latin1")
    assert places(context, latin, "\ufeff<r>é</r>") == []


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize("ignore", [(), ("//x",)])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "<r>",
        "<r/><r/>",
        "<r><p:a/></r>",
        "<r>&lost;</r>",
        "<r>" * 300 + "</r>" * 300,
        f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e10;</r>',
        '<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><r>&e;</r>',
    ],
    ids=lambda text: text[:25],
)
def test_a_bad_file_is_named(context, text, ignore):
    (context.folder / "other.txt").write_text("")
    with pytest.raises(SymtestError, match=r"new\.xml"):
        places(context, "<r/>", text, ignore=ignore)
