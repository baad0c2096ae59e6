import os
import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "program",
    [
        "echo out; echo err >&2; exit 3",
        "printf 'no line end'; printf '$HOME ${x}' >'a b$.txt'",
        "echo '-- marker --'; mkdir -p d/empty; printf '\\0\\377' >d/binary; ln -s d link",
        "pwd; ls",
        "cat in.txt data/raw; rm in.txt; echo more >>data/raw",
    ],
)
def test_a_recorded_test_passes_anywhere_and_fails_on_a_change(project, program):
    project.write("here/tool", f"#!/bin/sh\n{program}\n")
    project.write("here/in.txt", "one\n")
    project.write("here/data/raw", b"\xff two")
    project.folder, top = project / "here", project.folder
    done = project.symtest(
        "record", "my tests/t.txtar", "--input=in.txt", "--input=data", "--", "./tool", "a $b", ""
    )
    assert not done.stderr
    project.folder = shutil.move(project.folder, top / "moved on")
    project.symtest("run")
    project.symtest("audit")
    project.write("tool", f"#!/bin/sh\necho new\n{program}\n")
    project.symtest("run", exits=1)


def test_files_that_it_made_are_checked(project):
    tool = project.write("tool", "#!/bin/sh\necho 42 >total\n")
    project.symtest("record", "t.txtar", "--", "./tool")
    tool.write_text(tool.read_text().replace("42", "43"))
    assert "+43" in project.symtest("run", exits=1).stdout


def test_it_overwrites_only_when_told(project):
    test = project.write("t.txtar", "precious")
    assert "--force" in project.symtest("record", "t.txtar", "--", "echo", exits=2).stderr
    assert (
        "no such program"
        in project.symtest("record", "-f", "t.txtar", "--", "nonesuch", exits=2).stderr
    )
    assert test.read_text() == "precious"
    assert "stabilize" in project.symtest("record", "-f", "t.txtar", "--", "date", "+%N").stderr


def test_a_command_keeps_its_own_double_dash_and_any_input_name(project):
    project.write("test-config.yaml", "x: 1\n")
    done = project.symtest(
        "record",
        "t.txtar",
        "--input=test-config.yaml",
        "--",
        "sh",
        "-c",
        'echo "$@"; pwd >where',
        "sh",
        "--",
        "--debug",
    )
    assert not done.stderr and "\n-- --debug\n" in (project / "t.txtar").read_text()


def record(project, *command, **stdin):
    words = [sys.executable, "-m", "symtest", "record", "a $b.txtar", "--", *command]
    done = subprocess.run(
        words, cwd=project.folder, env=project.environment, capture_output=True, timeout=60, **stdin
    )
    # A second run that got other input would differ, and say so here.
    assert (done.returncode, done.stderr) == (0, b"")
    return (project / "a $b.txtar").read_text()


def test_piped_text_is_part_of_the_test(project):
    script = record(project, "sh", "-c", "sleep 0.1; sort /dev/stdin", input=b"pear\nfig\n")
    assert "\nstdin file .want/stdin\n" in script
    assert script.endswith("-- .want/stdin --\npear\nfig\n-- .want/stdout --\nfig\npear\n")


@pytest.mark.parametrize("data", [b"unended", bytes(range(256)) * 1000], ids=["unended", "binary"])
def test_any_input_is_kept_exactly(project, data):
    assert f"\n{len(data)}\n" in record(project, "wc", "-c", input=data)
    assert (project / "a $b.data/stdin").read_bytes() == data


@pytest.mark.parametrize(("ends", "program"), [(os.pipe, "true"), (os.openpty, "cat")])
def test_it_waits_neither_for_a_terminal_nor_for_a_pipe_that_is_not_read(project, ends, program):
    first, second = ends()
    theirs, ours = (first, second) if ends is os.pipe else (second, first)
    with open(theirs, "rb") as stdin, open(ours, "wb", buffering=0) as still_open:
        still_open.write(b"unread\n")
        assert "stdin" not in record(project, program, stdin=stdin)


def test_only_a_text_that_names_the_working_folder_is_masked(project):
    script = record(project, "sh", "-c", "pwd; echo /tmp/kept >&2", input=b"")
    assert "filter paths\nstdout equals file .want/stdout\nfilter off\nstderr" in script
    assert script.endswith("<WORK>\n-- .want/stderr --\n/tmp/kept\n")


def test_a_recorded_test_is_strict_and_hermetic_with_the_projects_defaults(project):
    project.write("symtest.yaml", "defaults: {env: {MODE: fast}, path: ['${root}/bin']}")
    tool = project.write(
        "bin/tool", '#!/bin/sh\necho "${LEAK-none} $KEPT $MODE $HOME $1"; printf x >&2\n'
    )
    project.write("my notes", "-- near --  \n")
    project.environment |= {"LEAK": "1", "KEPT": "yes"}
    words = ["t.txtar", "--pass-env=KEP*", "--input=my notes", "--", "tool", "&&"]
    assert not project.symtest("record", *words).stderr
    script = (project / "t.txtar").read_text()
    assert script.startswith("with strict: true\nwith hermetic: true\nwith pass_env: [KEP*]\n")
    assert script.endswith("none yes fast <TMP> &&\n")
    tool.write_text(tool.read_text().replace("printf", "echo"))
    project.symtest("run", exits=1)
