import shutil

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
