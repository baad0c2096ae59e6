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


XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
DEFAULT = '<!DOCTYPE r [<!ATTLIST r unit CDATA "{}">]><r/>'
with_and_without_ignore = pytest.mark.parametrize("ignore", [(), ("//lost",)])


@with_and_without_ignore
@pytest.mark.parametrize(
    ("template", "old", "new", "place"),
    [
        ('<?xml-stylesheet href="{}"?><r/>', "day", "night", "/processing-instruction()"),
        ("<r/>{}", "<?done?>", "", "/processing-instruction()"),
        ("<r><a><?page {}?></a></r>", "1", "2", "/a[0]/processing-instruction()"),
        ('<!DOCTYPE r SYSTEM "{}.dtd"><r/>', "v1", "v2", "/ (DOCTYPE)"),
        ("{}<html/>", "<!DOCTYPE html>", "", "/ (DOCTYPE)"),
        (DEFAULT, "m", "km", "/@unit"),
        (f'<r {XSI} xmlns:m="urn:{{}}"><p xsi:type="m:Pump"/></r>', "1", "2", "/p[0]/@type"),
        ('<r xmlns:m="urn:{}" select="/m:a/m:b"/>', "1", "2", "/@select (prefix m)"),
        ('<r xmlns:m="urn:{}"><code>m:Fault</code></r>', "1", "2", "/code[0] (prefix m)"),
        ("<p>now{}<b>here</b></p>", " ", "", "/b[0]"),
        ("<p>now{}<b>here</b></p>", "\n", "", "/b[0]"),
        ("<p>now<b>{}here</b></p>", " ", "", "/b[0]"),
        ("<p><b>now</b>{}here</p>", " ", "", "/"),
        ("<p><b>now</b>{}<i>here</i></p>", " ", "", "/i[1]"),
        ('<r xml:space="preserve"><a>{}x</a></r>', " ", "", "/a[0]"),
        ("<r><pre>{}x</pre></r>", "  ", " ", "/pre[0]"),
        ("<r>x{}</r>", "\xa0", "", "/"),
    ],
)
def test_what_is_significant(context, template, old, new, place, ignore):
    assert places(context, template.format(old), template.format(new), ignore=ignore) == [place]


@with_and_without_ignore
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('<?xml version="1.0" encoding="UTF-8"?><!-- c --><r/>', "<r/>"),
        ('<!DOCTYPE r [<!ENTITY s "x">]><r>&s;</r>', "<r><![CDATA[x]]></r>"),
        (DEFAULT.format("m"), '<r unit="m"/>'),
        (
            f'<r {XSI} xmlns:m="urn:1" xsi:type="m:T"/>',
            f'<r {XSI} xmlns:n="urn:1" xsi:type="n:T"/>',
        ),
        ('<r xmlns:unused="urn:1" at="12:30">a:b</r>', '<r at="12:30">a:b</r>'),
        ("<r><x> 1</x><y> 2 </y></r>", "<r><x>1</x><y>2</y></r>"),
        ("<r>\n <x>\n  a\n </x>\n <y>\n  b\n </y>\n</r>", "<r><x>a</x><y>b</y></r>"),
        ("<p>now <b>here</b></p>", "<p>\n  now\n  <b>here</b>\n</p>"),
    ],
)
def test_what_is_free(context, old, new, ignore):
    assert places(context, old, new, ignore=ignore) == []


def test_instructions_and_default_attributes_can_be_ignored(context):
    old, new = "<?made 1?>" + DEFAULT.format("m"), DEFAULT.format("km") + "<?made 2?>"
    ignore = ("//processing-instruction('made')", "//@unit")
    assert places(context, old + "<?a?>", new + "<?a?>", ignore=ignore) == []


@with_and_without_ignore
def test_an_external_dtd_is_not_read(context, ignore):
    (dtd := context.folder / "r.dtd").write_text("not a DTD")
    text = f'<!DOCTYPE r SYSTEM "{dtd}"><r/>'
    assert places(context, text, text, ignore=ignore) == []


def test_an_ignore_that_empties_the_root_fails(context):
    with pytest.raises(SymtestError, match="nothing to compare"):
        places(context, "<r>\n<a>1</a></r>", "<r><b>2</b></r>", ignore=("/r/*",))


def test_a_tolerance_knows_fortran_exponents(context):
    old = "<r>0.2500000+130</r>"
    assert places(context, old, "<r>0.2500000+131</r>", rtol=1e-2) == ["/"]
    assert places(context, old, "<r>2.5001E+129</r>", rtol=1e-2) == []
