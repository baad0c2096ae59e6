import gzip
import zlib
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_http import Body, Stub, spelled_like

CODERS = [
    ("gzip", gzip.compress),
    ("X-Gzip", lambda data: gzip.compress(data[:1]) + gzip.compress(data[1:])),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("identity", bytes),
]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def body(data, *codings, content_type="text/plain"):
    headers = [("content-encoding", coding) for coding in codings]
    return Body("the body", data, [*headers, ("Content-Type", content_type)], 2**20)


@quick
@given(st.binary(), st.lists(st.sampled_from(CODERS), max_size=4))
def test_stacked_codings_are_undone_from_one_header_or_several(content, coders):
    data, names = content, [name for name, _ in coders]
    for _, code in coders:
        data = code(data)
    assert body(data, *names).text() == body(data, ", ".join(names)).text() == content


@quick
@given(st.binary(min_size=1), st.sampled_from([CODERS[0], *CODERS[2:4]]), st.data())
def test_a_coding_that_is_cut_short_is_an_error(content, coder, data):
    name, code = coder
    whole = code(content)
    with pytest.raises(SymtestError, match=f"not valid {name}"):
        body(whole[: data.draw(st.integers(1, len(whole) - 1))], name).text()


@pytest.mark.parametrize(
    ("unreadable", "cause"),
    [
        (body(b"x", "br"), "coding br"),
        (body(b"x", "zstd"), "coding zstd"),
        (body(b"plain", "gzip"), "not valid gzip"),
        (body(gzip.compress(b"a") + b"more", "gzip"), "not valid gzip"),
        (body(zlib.compress(b"a") + b"more", "deflate"), "not valid deflate"),
        (body(gzip.compress(bytes(2**20 + 1)), "gzip"), "over 1 MiB once its gzip"),
        (body(zlib.compress(bytes(2**21)), "deflate"), "over 1 MiB once its deflate"),
        (body(b"x", *["gzip"] * 6), "over 5 codings"),
        (body(b"\xe9", content_type="text/plain; charset=klingon"), "unknown charset klingon"),
        (body(b"odd", content_type="text/plain; charset=utf-16"), "not valid utf-16"),
    ],
)
def test_a_body_that_cannot_be_read_is_an_error_that_names_the_cause(unreadable, cause):
    with pytest.raises(SymtestError, match=cause):
        unreadable.text()


@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1", '"utf-16"', "UTF-32BE", "cp1252"])
def test_text_is_read_in_its_declared_charset(charset):
    data = gzip.compress("café".encode(charset.strip('"')))
    assert body(data, "gzip", content_type=f"text/html;Charset={charset}").text() == "café".encode()


@pytest.mark.parametrize("charset", ["utf-8", "us-ascii", "binary"])
def test_bytes_that_need_no_conversion_stay_as_they_are(charset):
    assert body(b"\x89PNG", content_type=f"image/png; charset={charset}").text() == b"\x89PNG"


def route(path):
    return Stub(path=path).route


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="%/?:@!$&'()*+,;=")))
def test_an_escape_is_its_character(name):
    every_byte = "".join(f"%{byte:02x}" for byte in name.encode())
    assert route(f"/{name}") == route(f"/{quote(name)}") == route(f"/{every_byte}")


@pytest.mark.parametrize(
    ("one", "other"),
    [("/a/b", "/a%2Fb"), ("/a+b", "/a%20b"), ("/%41", "/%2541"), ("/%E9", "/%E8"), ("/a", "/A")],
)
def test_routes_that_differ(one, other):
    assert route(one) != route(other)


@pytest.mark.parametrize(
    ("operand", "spelled"),
    [
        ("é", "q=é%20%26"),
        ("q=é &", "q=é %26"),
        ("é%20", "q=%c3%a9%20%26"),
        (r"^q=\S+$", "q=%c3%a9%20%26"),
    ],
)
def test_a_query_is_spelled_as_its_operand_is(operand, spelled):
    assert spelled_like(operand, "q=%c3%a9%20%26") == spelled
