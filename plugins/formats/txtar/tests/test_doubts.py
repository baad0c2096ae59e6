"""Legal lines that a reader would take otherwise get a warning."""

import pytest

from symtest.testing import run_suite


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("exec true && false", ":1: no shell runs this, so the program gets && as"),
        ("exec echo a 2>/dev/null", ":1: no shell runs this"),
        ("exec echo a # why", ":1: a comment needs a line of its own"),
        ("exec echo 'a b'", ":1: single quotes are plain characters"),
        (
            'exec echo fatal error\noutput not contains "fatal error"',
            ":2: the double quotes are part",
        ),
        ('exec echo fatal error\noutput contains "fatal error"', ":2: the double quotes are part"),
        (
            "exec echo fatal\noutput not contains fatal # never",
            ":2: a comment needs a line of its own",
        ),
        (
            "exec cat q.sql\n-- q.sql --\n-- make the table --\nselect 1;",
            ":3: this starts a file named",
        ),
        ("exec cat q.sql\n-- q.sql --\n-- setup --\nselect 1;", ":3: this starts a file named"),
        ("exec true\nexit\nreturn code == 1", ":2: the lines below this one never run"),
        (
            'exec sh -c "kill -SEGV $$$$"\nreturn code != 0',
            ":2: this passes although the command died of SIGSEGV",
        ),
        ('exec echo "&&" "#" a#b', None),
        ("exec echo a\noutput not contains '\"a\"'\noutput not contains #1", None),
        ('exec echo """a"""\noutput contains "a"', None),
        ('exec cat "my notes"\n-- a --\n-- my notes --\n-- other notes.txt --', None),
    ],
)
def test_a_line_that_may_not_mean_what_it_seems(project, capsys, script, warning):
    project.write("t.txtar", f"{script}\n")
    run_suite(project.folder)
    said = [line for line in "".join(capsys.readouterr()).splitlines() if "warning" in line]
    assert [f"t.txtar{warning}" in line for line in said] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("check", "passes"), [("== -6", True), ("!= -6", False), ("== 134", False)]
)
def test_death_by_a_signal_is_its_negative(project, check, passes):
    project.write("t.txtar", f'exec sh -c "kill -ABRT $$$$"\nreturn code {check}\n')
    assert run_suite(project.folder).ok is passes
