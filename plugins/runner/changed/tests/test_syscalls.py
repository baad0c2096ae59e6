import pytest

from symtest_changed._syscalls import UNREADABLE, Log


@pytest.mark.parametrize(
    "line",
    [
        r'1 access("\x61", F_OK) = -1',
        r'1 access("\x61\x61 access("\x62", F_OK) = 0',
        r"1 openat(AT_FDCWD) = 3<\x6",
        "1 chdir() = 0",
    ],
)
def test_a_line_that_was_cut_short_is_unreadable_and_the_next_is_read(line):
    cut, whole = Log("/").calls([line, r'1 access("\x63", F_OK) = 0'])
    assert cut.name == UNREADABLE
    assert whole.paths == ("/c",)
