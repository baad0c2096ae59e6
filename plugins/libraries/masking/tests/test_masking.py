import base64
import html
import json
import pickle
import shlex
import string
import textwrap
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import excerpt
from symtest_masking import Secrets

TOKEN = "zq7Kx2-Vw9_pLm4Rt8Yb"
AWKWARD = "zq7'Kx2\"Vw9 <pLm4>&/Rt8é\\Yb"
KEY = """\
-----BEGIN MADE UP KEY-----
bWFkZSB1cCBmb3IgYSB0ZXN0LCBsaW5lIG9uZQ
YW5kIGhlcmUgaXMgYSBzZWNvbmQgbGluZSAyMg
-----END MADE UP KEY-----
"""
quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
values = st.text(string.ascii_lowercase + string.digits + "-_/+", min_size=4, max_size=50)
surroundings = st.text(string.ascii_uppercase + " \n'.é", max_size=30)


def knowing(*values):
    secrets = Secrets()
    for value in values:
        secrets.add("TOKEN", value)
    return secrets


@quick
@given(values, surroundings, surroundings)
def test_a_value_is_found_wherever_it_stands(value, before, after):
    secrets, text = knowing(value), before + value + after
    assert secrets.held_in(text) == "TOKEN"
    assert {*secrets.mask(text)} <= {*before, *after, "*"}


@quick
@given(surroundings)
def test_other_text_is_left_as_it_is(text):
    assert knowing(TOKEN).mask(text) == text
    assert knowing(TOKEN).held_in(text) is None


@pytest.mark.parametrize(
    "spell",
    [repr, json.dumps, shlex.quote, html.escape, quote, quote_plus, lambda v: repr(v.encode())],
)
def test_an_escaped_value_is_found(spell):
    secrets = knowing(AWKWARD)
    assert secrets.mask(spell(AWKWARD)).strip("b'\"") == "***"
    assert secrets.held_in(spell(AWKWARD))


@pytest.mark.parametrize("user", ["me", "you", "them"])
def test_a_basic_header_is_masked_at_any_offset(user):
    header = base64.b64encode(f"{user}:{TOKEN}".encode()).decode()
    start, end = knowing(TOKEN).mask(header).split("***")
    assert len(start) <= 8 and len(end) <= 3


def test_at_most_three_characters_show_at_a_cut(tmp_path):
    secrets = knowing(TOKEN)
    for cut in range(1, len(TOKEN)):
        head, tail = TOKEN[:cut], TOKEN[cut:]
        left = [part if len(part) < 4 else "***" for part in (head, tail)]
        assert secrets.mask(f"={head}\n{tail}=") == "=***\n***="
        for mark in ("\n=\n", " [...] ", "...", "\n-[column 301] ", ">\n=\n<", " │ = │ "):
            assert secrets.mask(f"={head}{mark}{tail}=") == f"={left[0]}{mark}{left[1]}="
    (path := tmp_path / "output").write_text(TOKEN * 50)
    for limit in range(90, 150):
        kept = secrets.mask(excerpt(path, limit))
        assert not any(TOKEN[at : at + 4] in kept for at in range(len(TOKEN) - 3))


def test_values_that_overlap_are_both_masked():
    assert knowing("abcd12", "12wxyz").mask("<abcd12wxyz>") == "<***>"


def test_a_very_short_value_counts_only_as_a_word():
    assert knowing("42").mask("pin 42, port 8042") == "pin ***, port 8042"


def test_a_plain_word_within_a_value_stays_readable():
    secrets = knowing("x1-production-9Zk4Qw")
    assert secrets.mask("in production now") == "in production now"
    assert secrets.held_in("in production now") is None


def test_an_empty_value_masks_nothing_and_spaces_are_no_part_of_one():
    assert not knowing("", " \r\n")
    assert knowing(f" {TOKEN}\r\n").mask(f"<{TOKEN}>") == "<***>"


def test_each_line_of_a_value_is_masked_in_a_diff_and_with_any_line_end():
    secrets = knowing(KEY)
    diff = textwrap.indent(KEY, "+").replace("\n", "\r\n")
    assert secrets.mask(diff) == "+***\r\n" * 4
    assert secrets.held_in(diff)


def test_another_key_of_the_same_kind_is_no_secret():
    other = "-----BEGIN MADE UP KEY-----\n0123456789\n-----END MADE UP KEY-----\n"
    assert knowing(KEY).held_in(other) is None


def test_a_wrapped_value_is_still_held():
    assert knowing(TOKEN).held_in("\n".join(textwrap.wrap(TOKEN, 3))) == "TOKEN"


def test_binary_data_can_keep_its_length():
    secrets, data = knowing(TOKEN), b"\xff\0" + TOKEN.encode() + b"\xfe"
    assert secrets.mask_bytes(data) == b"\xff\0***\xfe"
    assert secrets.mask_bytes(data, keep_length=True) == b"\xff\0" + b"*" * len(TOKEN) + b"\xfe"
    assert secrets.mask_bytes(TOKEN.encode("utf-16-le")) == b"***\0"


def test_only_declared_names_are_learnt_and_another_process_can_be_told():
    (here := Secrets()).declare(["TOKEN", "UNSET"])
    here.learn({"TOKEN": TOKEN, "USER": "plain-user"})
    assert TOKEN not in repr(here.known())
    (there := Secrets()).take(pickle.loads(pickle.dumps(here.known())))
    assert there.mask(f"plain-user {TOKEN}") == "plain-user ***"


def table(value, width, row):
    cells = [value[at : at + width] for at in range(0, len(value), width)]
    return "".join(row.format(cell.ljust(width), number) for number, cell in enumerate(cells))


@pytest.mark.parametrize("row", ["│ {} │\n", "+|    | {} |\r\n", "  {}  \n", "| {} |\\n"])
def test_a_value_that_a_table_wraps_is_masked_and_held(row):
    secrets = knowing(TOKEN)
    for width in range(1, len(TOKEN)):
        text = table(TOKEN, width, row)
        assert secrets.held_in(text) == "TOKEN"
        assert {*secrets.mask(text)} <= {*row, "*", " "}


@pytest.mark.parametrize("row", ["│ {1} │ {0} │ more │\n", "{1}  {0}  more\n---\n", "+{0} {1}\n"])
def test_other_columns_make_no_difference(row):
    secrets = knowing(TOKEN)
    for width in range(4, len(TOKEN)):
        text = table(TOKEN, width, row)
        assert secrets.held_in(text) == "TOKEN"
        assert not any(TOKEN[at : at + 4] in secrets.mask(text) for at in range(len(TOKEN) - 3))


def test_pieces_count_together_and_each_of_them_once():
    secrets = knowing(TOKEN)
    assert secrets.held_in(f"({TOKEN[11:19]}) and ({TOKEN[1:9]})") == "TOKEN"
    assert secrets.held_in(f"({TOKEN[1:9]})\n" * 3) is None
    assert knowing("0" * 20 + "x7").held_in("1.0000\n2.0000\n") is None


def test_a_table_of_numbers_does_not_spell_a_secret():
    text = "".join(f"| {n} | {n * 7 % 10_000} |\n" for n in range(1000, 10_000, 3))
    assert knowing("bot-592837461029-8473625109384-Zk4Qw").held_in(text) is None


@pytest.mark.parametrize("paint", ["\x1b[01;31m\x1b[K{}\x1b[m", "\x1b(B{}", "{0}\b{0}", "_\b{}"])
def test_colours_within_a_value_make_no_difference(paint):
    secrets = knowing(TOKEN)
    text = "z" + "".join(map(paint.format, TOKEN[1:-1])) + "b"
    assert secrets.mask(f"<{text}>") == "<***>"
    assert secrets.held_in(text) == "TOKEN"


def test_a_message_may_spell_the_colours_out():
    assert knowing(TOKEN).mask(repr("\x1b[1m".join(TOKEN))) == "'***'"
