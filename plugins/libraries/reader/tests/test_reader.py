import threading
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Failed, Status, SymtestError
from symtest_reader import Pattern, Reader, _reader, plain_text


class Source:
    def __init__(self, *, ended=True, busy=False):
        self.ended, self.busy = ended, busy

    def has_ended(self):
        return self.ended

    def doing(self):
        return "working" if self.busy else "waiting"


@pytest.fixture
def reader(context):
    return Reader(context)


def expect(reader, regex, source=None, seconds=10):
    return reader.expect(Pattern(regex), seconds, source or Source())


def all_that_is_left(reader):
    with pytest.raises(EOFError):
        expect(reader, "never printed")
    return reader.unmatched()


def trickle(reader, text):
    for byte in text.encode():
        reader.feed(bytes([byte]))


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        (b"\x1b[1;31mred\x1b[m\r\n", "red\n"),
        (b"\x1b]0;title\x07a\x1b]8;;link\x1b\\b\x1b(B", "ab"),
        (b"10%\r50%\r\r\ndone", "10%\n50%\ndone"),
        (b"b\bbo\bold\x07", "bold"),
        ("é日".encode() + b"\xff", "é日\ufffd"),
    ],
)
def test_text_is_without_escape_sequences_and_has_one_line_end(printed, text):
    assert "".join(plain_text([printed])) == text


PIECES = [
    b"a",
    b"b",
    b"\r",
    b"\n",
    b"\b",
    b"\x1b",
    b"[",
    b"]",
    b"1",
    b"m",
    b"\x07",
    b"\xc3",
    b"\xa9",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(b"".join), st.sets(st.integers(0, 14)))
def test_how_output_is_split_into_reads_changes_nothing(data, cuts):
    blocks = [data[start:end] for start, end in pairwise([0, *sorted(cuts), 14])]
    assert "".join(plain_text(blocks)) == "".join(plain_text([data]))


def test_text_is_matched_once_and_in_order(reader):
    reader.feed(b"one two one\n")
    assert [expect(reader, regex).text for regex in ("t.o", "one")] == ["two", "one"]
    with pytest.raises(EOFError):
        expect(reader, "one|two")


def test_the_end_of_a_match_is_not_the_start_of_a_line_or_a_word(reader):
    reader.feed(b"142\n")
    expect(reader, "1")
    for regex in ("^42", r"\b42", "(?i)^42"):
        with pytest.raises(EOFError):
            expect(reader, regex)
    assert expect(reader, "42$").text == "42"


def test_half_a_line_from_a_busy_program_is_not_taken_for_the_whole(reader):
    reader.feed(b"length 7")
    threading.Timer(0.2, reader.feed, [b"1\nlength 7!\n"]).start()
    with pytest.raises(TimeoutError):
        expect(reader, "length 7$", Source(ended=False, busy=True), seconds=0.01)
    assert expect(reader, "length 7!?$", Source(ended=False, busy=True)).text == "length 7!"


def test_a_prompt_ends_where_the_program_pauses(reader):
    reader.feed(b"name: ")
    assert expect(reader, "name: $", Source(ended=False)).text == "name: "


def test_a_character_may_be_split_by_the_other_stream(reader):
    for stream, data in [(0, b"\xc3"), (1, b"!"), (0, b"\xa9")]:
        reader.feed(data, stream)
    assert all_that_is_left(reader) == "!é"


@pytest.mark.parametrize("feed", [trickle, lambda reader, text: reader.feed(text.encode())])
@pytest.mark.parametrize(
    ("by_terminal", "printed", "left"),
    [
        (True, "say tea\r\nsay tea\r\n", "> \nsay tea\n"),
        (True, "tick\r\nsay tea\r\n", "> tick\n\n"),
        (False, "say tea\r\nsay tea\r\n", "> \nsay tea\n"),
        (False, "say t \rea\r\nok", "> \nok"),
        (False, "s\r> sa\r> say\r> say t\r> say te\r> \x1b[1msay\x1b[m tea\r\nok", "> \nok"),
        (False, "\r\nsay tea\r\n", "> \nsay tea\n"),
        (False, "sad\r\n", "> sad\n"),
    ],
)
def test_the_echo_of_a_line_is_left_out_and_nothing_else(reader, feed, by_terminal, printed, left):
    reader.feed(b"> ")
    reader.expect_echo("say tea", by_terminal=by_terminal)
    feed(reader, printed)
    assert all_that_is_left(reader) == left


def test_a_match_in_a_line_that_was_drawn_in_an_unknown_way_is_doubted(reader):
    reader.expect_echo("say tea", by_terminal=False)
    trickle(reader, "[insert] say tea\r\ntea\r\n")
    doubts = [expect(reader, regex).may_be_echo for regex in ("insert", "tea", "tea")]
    assert doubts == [False, True, False]


def test_a_match_is_found_across_windows_and_a_message_shows_only_the_end(reader):
    line = "é" * 49 + "\n"
    for length in (4090, 5 << 20):
        reader.feed((line * (length // 99)).encode() + b"x" * (length % 99) + b"the needle\n")
        assert expect(reader, "the needle").text == "the needle"
    reader.feed((line * 1000).encode())
    first, *shown = all_that_is_left(reader).splitlines(keepends=True)
    assert first == f"[... {99_001 - 99 * len(shown)} bytes left out ...]\n"
    assert set(shown) == {line} and len(shown) == 30


def test_a_regex_that_backtracks_for_ever_is_stopped(reader, monkeypatch):
    monkeypatch.setattr(_reader, "_SEARCH_GRACE_SECONDS", 0.1)
    reader.feed(b"a" * 60 + b"!\n")
    with pytest.raises(Failed) as raised:
        expect(reader, "^(a+)+$", seconds=0.1)
    assert raised.value.failure.status is Status.TIMEOUT


def test_a_bad_regex_is_refused():
    with pytest.raises(SymtestError, match="invalid regex: missing \\)"):
        Pattern("(a")
