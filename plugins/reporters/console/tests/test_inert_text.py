"""Users' text stays text, and a printed command runs as printed."""

import json
import re
import subprocess


def test_names_and_output_are_no_commands_and_each_rerun_runs(project):
    hostile = "zz\n::error::INJECTED\n##[error]INJECTED"
    cases = [
        {
            "name": name,
            "command": "echo",
            "args": [hostile],
            "expected": {"output_matches": f"{hostile}!"},
        }
        for name in ("nb\xa0sp '%s'", "::warning::a\nb\n")
    ]
    project.write("test_cases.json", json.dumps({"test_cases": cases}))
    for name in ("-dash.txtar", "e\x1b[31m.txtar"):
        project.write(name, "exec false\nreturn code == 0\n")
    project.environment["GITHUB_ACTIONS"] = "true"
    said = project.symtest("run", ".", exits=1).stdout + project.symtest("list", ".").stdout
    lines = [line for line in said.splitlines() if not line.startswith("::error file=")]
    assert not [line for line in lines if re.search(r"^\s*::|##\[", line)]
    assert "\x1b" not in said
    commands = re.findall(r"^  rerun: (.*)", said, re.MULTILINE)
    assert len(commands) == 4
    for command in commands:
        done = subprocess.run(
            command, shell=True, cwd=project.folder, env=project.environment, capture_output=True
        )
        assert b"\n1 failed in" in done.stdout, command


def test_nor_is_an_error(project):
    project.write("e\x1b[31m\n::error::x.txtar", "nonsense\n")
    said = project.symtest("run", exits=2).stderr
    assert "e␛[31m\n  :\\:error::x.txtar:1: unknown word" in said
