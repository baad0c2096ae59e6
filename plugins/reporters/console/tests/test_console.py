import contextlib
import os
import pty
import shlex
import subprocess
import sys

import pytest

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
