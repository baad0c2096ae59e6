"""What Windows makes of words and names."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest_system import files, programs


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            r"C:\tools\solve.exe in\a.dat \\host\share",
            [r"C:\tools\solve.exe", r"in\a.dat", r"\\host\share"],
        ),
        (r'"C:\Program Files\a.exe" "out\" x', [r"C:\Program Files\a.exe", "out\\", "x"]),
        ('run --name="a b" ""', ["run", "--name=a b", ""]),
        ("run 'a \"b' it's print('a')", ["run", 'a "b', "it's", "print('a')"]),
    ],
)
def test_a_backslash_is_plain_in_a_command(command, words):
    assert programs.split(command) == words


@pytest.mark.parametrize("command", ['run "a', "run 'a b", 'run a"b c'])
def test_an_open_quote_is_refused(command):
    with pytest.raises(ValueError, match="not closed"):
        programs.split(command)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("a \\'&%^é")))
def test_any_words_in_double_quotes_come_back(words):
    assert programs.split(" ".join(f'"{word}"' for word in words)) == words


@pytest.mark.parametrize("name", ["a:b", "what?", "dir/aux.txt", "NUL", "end.", "end /a", "..\\up"])
def test_a_name_that_is_no_plain_file_is_known(name):
    assert "Windows" in files.fault_of_name(name)


@pytest.mark.parametrize("name", ["a/b.txt", "null", "auxiliary.txt", "../a", ".hidden", "com10"])
def test_other_names_are_fine(name):
    assert files.fault_of_name(name) is None


def test_a_file_that_stays_open_is_not_replaced_and_the_error_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 0.1)
    (old := tmp_path / "old").write_bytes(b"old")
    (new := tmp_path / "new").write_bytes(b"new")
    with open(old, "rb"), pytest.raises(OSError, match="another program has it open"):
        files.replace(new, old)
    assert old.read_bytes() == b"old"


def test_a_crash_is_told_from_an_exit_code():
    assert programs.crash(0xC0000005) == "an access violation (0xC0000005)"
    assert [*map(programs.crash, (1, 139, 0xFFFFFFFF))] == [None] * 3


@pytest.mark.parametrize(
    ("shell", "line"),
    [
        (
            "pwsh",
            """run 'it''s "a"' '-a.b' '1kb' ('--var=key=' + "$env:KEY") ('a' + [char]::ConvertFromUtf32(10) + 'b')""",
        ),
        (
            "powershell",
            """run 'it''s \\"a\\"' '-a.b' '1kb' ('--var=key=' + "$env:KEY") ('a' + [char]::ConvertFromUtf32(10) + 'b')""",
        ),
        ("cmd", 'run "it\'s ""a""" -a.b 1kb "--var=key=%KEY%" "a?b"'),
        ("bash", """run 'it'"'"'s "a"' -a.b 1kb --var=key="${KEY:?}" "$(printf 'a\\012b')\""""),
    ],
)
def test_a_printed_command_suits_the_shell(monkeypatch, shell, line):
    from symtest_system.windows import shells

    monkeypatch.setattr(shells, "_users_shell", lambda: shell)
    words = [[("text", word)] for word in ("run", 'it\'s "a"', "-a.b", "1kb")]
    words += [[("text", "--var=key="), ("variable", "KEY")], [("text", "a\nb")]]
    assert shells.command_line(words) == line


def test_the_shell_is_the_nearest_ancestor_that_is_one(tmp_path):
    """A copy of cmd under another shell's name stands for that shell."""
    (fake := tmp_path / "pwsh.exe").write_bytes(open(programs.SHELL, "rb").read())  # noqa: SIM115
    ask = "from symtest_system.shells import plain_command_line as line; print(line('a b'))"
    (script := tmp_path / "ask.py").write_text(ask)
    said = [
        subprocess.run([shell, "/c", sys.executable, script], capture_output=True, text=True).stdout
        for shell in (programs.SHELL, fake)
    ]
    assert said == ['"a b"\n', "'a b'\n"]
