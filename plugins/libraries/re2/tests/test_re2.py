import pytest

from symtest import SymtestError
from symtest_re2 import count, search


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [("a", "banana", 3), ("a*", "baab\n", 4), ("(?m)^", "a\nb\n", 3), ("", "é", 2), (".", "é", 1)],
)
def test_matches_are_counted_as_in_go(pattern, text, matches):
    assert count(pattern, text) == matches


def test_the_syntax_is_gos():
    assert search(r"[[:upper:]]\pL\z", "an Ox") == "Ox"
    with pytest.raises(SymtestError, match="invalid regex"):
        search(r"(a)\1", "aa")


def test_a_byte_that_is_not_utf8_is_one_character():
    text = b"caf\xe9\xff!".decode(errors="surrogateescape")
    assert search(r"^caf.\x{fffd}!", text) and count(".", text) == 6
