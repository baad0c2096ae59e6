import contextlib
import os
import pty
import shlex
import subprocess
import sys

import pytest

from symtest import Attachment, Case, Location, Report, Result, Status
from symtest_run import Run

SUITE = r"""
test_cases:
  - {name: fine, command: "true", expected: {return_code: 0}}
  - name: it's [red]odd[/red]
    command: sh
    args: [-c, 'printf "total\t1 \n" >out.txt; printf "\033]0;title\007done\n"']
    expected:
      compare_files:
        - {actual: out.txt, baseline: want.txt}
"""


@pytest.fixture(autouse=True)
def suite(project):
    project.write("s.yaml", SUITE)
    project.write("want.txt", "total 1\n")


def test_a_failure_shows_place_command_diff_output_and_how_to_rerun(project):
    text = project.symtest("run", "s.yaml", exits=1).stdout
    for part in ("s.yaml:8", "$ sh -c", "-total 1", "+total→1·", "| ␛]0;title\\x07done"):
        assert part in text
    assert "\x1b" not in text
    rerun = shlex.split(text.partition("rerun: ")[2].splitlines()[0])
    assert project.symtest(*rerun[1:], exits=1).stdout.splitlines()[-1].startswith("1 failed in")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_refused(project, no_color):
    ours, theirs = pty.openpty()
    environment = project.environment | {"TERM": "xterm", "NO_COLOR": no_color}
    command = [sys.executable, "-m", "symtest", "run", "s.yaml"]
    screen = b""
    with subprocess.Popen(command, cwd=project.folder, env=environment, stdout=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    assert b"2/2" in screen
    assert b"[red]odd[/red]" in screen
    assert (b"31m" in screen) != bool(no_color)


def test_many_failures_with_one_cause_read_as_one(project):
    for number in range(10, 25):
        project.write(
            f"t{number}.txtar",
            f"exec echo Hi n{number}\noutput equals file w\n-- w --\nHello n{number}\n",
        )
    project.write("t17b.txtar", "exec false\nreturn code == 0\n")
    printed = project.symtest("run", exits=1).stdout
    assert [line for line in printed.splitlines() if line.startswith("━━")] == [
        "━━ 15 tests with one cause: 'Hello' became 'Hi'",
        "━━ FAIL t10.txtar",
        "━━ FAIL t17b.txtar",
    ]
    assert "    t20.txtar:2\n    ... and 4 more\n" in printed
    assert project.symtest("run", "-v", exits=1).stdout.count("━━ FAIL") == 16


def test_a_flaky_test_says_how_it_failed(project):
    project.write(
        "t.txtar", 'with retry_count: 1\nexec sh -c "! mkdir ${root}/seen"\nreturn code == 0\n'
    )
    assert "an attempt failed: return code is 1, expected 0" in project.symtest("run").stdout


def test_an_attachment_is_said_to_be_in_the_html_report_only_if_there_is_one(context, capsys):
    picture = Attachment("diff.png", b"12345", "image/png")
    result = Result(Case("t", Location("t"), ()), Status.FAILED, attachments=(picture,))
    for page, words in ((None, "5 bytes of image/png"), ("r.html", "attached to the HTML report")):
        context.session.options.html_report = page
        Run(context.session).replay(Report("run", 1, (result,), 0, 0))
        printed = capsys.readouterr().out
        assert f"diff.png: {words}" in printed and ("attached" in printed) == bool(page)
