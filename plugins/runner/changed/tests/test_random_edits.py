"""After any edits, --changed reports every failure that a full run does.

SYMTEST_EDITS says how many to make, and SYMTEST_SEED which.
"""

import json
import os
import random
import shutil
import subprocess

import pytest

from symtest.testing import need_program, run_suite
from symtest_flags import is_unchanged

pytestmark = pytest.mark.slow

EDITS_IN_A_ROUND = 4
LINES = {
    "program": "./bin/tool",
    "library": "./main",
    "data": "sh nested.sh",
    "missing": "test ! -e data/flag",
    "folder": 'test "$(ls folder | wc -l)" = 1',
    "link": "cd current && grep -q good value",
    "file_link": "grep -q good alias",
    "search": "helper",
    "variable": "test {mode} = good",
    "environment": 'test "$SYMTEST_EDITED" = good',
    "make": "cat data/source >built",
    "use": "grep -q good built",
}


class World:
    """Each of its parts is good or bad, and a test or two fail while one is bad."""

    def __init__(self, project, monkeypatch):
        self.project, self.monkeypatch = project, monkeypatch
        self.variable = "good"
        for word, code in (("good", 0), ("bad", 1)):
            project.write(f"{word}/value", word)
            project.write("lib.c", f"int answer(void) {{ return {code}; }}")
            self.compile("-shared", "-fPIC", f"-o{word}/libanswer.so", "lib.c")
        project.write("main.c", "int answer(void); int main(void) { return answer(); }")
        self.compile("-omain", "main.c", "-Lgood", "-lanswer", "-Wl,-rpath,$ORIGIN/lib")
        project.write("nested.sh", "sh -c 'grep -q good data/value'")
        project.write("folder/a", ""), project.write("late/helper", "#!/bin/sh\n")
        (project / "early").mkdir(), (project / "lib").mkdir()
        self.edits = [getattr(self, name) for name in dir(self) if name.startswith("edit_")]
        for edit in self.edits:
            edit("good")

    def compile(self, *args):
        subprocess.run([need_program("gcc"), *args], cwd=self.project.folder, check=True)

    def write(self, name, text):
        """With the old size and time, so that only the content tells."""
        os.utime(self.project.write(name, text.replace("bad", "evil")), (1e9, 1e9))

    def have(self, name, is_there, content=""):
        self.project.write(name, content) if is_there else (self.project / name).unlink(
            missing_ok=True
        )

    def link(self, name, target):
        (self.project / name).unlink(missing_ok=True)
        (self.project / name).symlink_to(target)

    def edit_program(self, word):
        self.write("bin/tool", f"#!/bin/sh\ntest {word} = good\n")

    def edit_program_mode(self, word):
        (self.project / "bin/tool").chmod(0o755 if word == "good" else 0o644)

    def edit_library(self, word):
        shutil.copyfile(self.project / word / "libanswer.so", self.project / "lib/libanswer.so")

    def edit_data(self, word):
        self.write("data/value", word)

    def edit_source(self, word):
        self.write("data/source", word)

    def edit_built_file(self, word):
        self.have("built", word == "good", "good")

    def edit_flag(self, word):
        self.have("data/flag", word == "bad")

    def edit_folder(self, word):
        self.have("folder/b", word == "bad")

    def edit_folder_link(self, word):
        self.link("current", word)

    def edit_file_link(self, word):
        self.link("alias", f"{word}/value")

    def edit_search_path(self, word):
        self.have("early/helper", word == "bad", "#!/bin/sh\nexit 1\n")

    def edit_variable(self, word):
        self.variable = word

    def edit_environment(self, word):
        self.monkeypatch.setenv("SYMTEST_EDITED", word)

    def edit_baseline(self, word):
        self.write("t.btest/reference/s", f"{word}\n")

    def edit_source_folder(self, word):
        self.write("t.btest/source/in", f"{word}\n")
        self.write(
            "t.btest/def.yaml",
            "with: {hermetic: true}\nsteps: [s: [run: cat in, diff: result/transcript.s reference/s]]",
        )

    def edit_included_script(self, word):
        self.write("part.inc", f"exec test {word} = good\nreturn code == 0\n")
        self.write("t.txtar", "with hermetic: true\ninclude part.inc\n")

    def edit_spec(self, word):
        tests = [
            {
                "name": name,
                "command": "sh",
                "args": ["-c", line],
                "path": ["early", "late"],
                "hermetic": name != "environment",
                "expected": {"return_code": 0},
            }
            for name, line in {**LINES, "spec": f"test {word} = good"}.items()
        ]
        self.write("test_cases.json", json.dumps({"test_cases": tests}))

    def run(self, *flags):
        return run_suite(self.project.folder, ".", f"--var=mode={self.variable}", *flags).results


def failures(results):
    return {each.case.name for each in results if each.status.fails_run}


def test_no_failure_is_left_out(project, monkeypatch):
    need_program("strace")
    chance = random.Random(int(os.environ.get("SYMTEST_SEED", "1")))
    world, left_out, failed = World(project, monkeypatch), 0, 0
    assert failures(world.run("--changed")) == set()
    for number in range(int(os.environ.get("SYMTEST_EDITS", "40")) // EDITS_IN_A_ROUND):
        made = [
            (edit, chance.choice(["good", "good", "bad"]))
            for edit in chance.sample(world.edits, EDITS_IN_A_ROUND)
        ]
        for edit, word in made:
            edit(word)
        results = world.run("--changed")
        # The full run must not teach --changed what fails.
        (state := project / ".symtest").rename(project / ".aside")
        everything = world.run()
        shutil.rmtree(state), (project / ".aside").rename(state)
        assert failures(results) == failures(everything), (
            number,
            [(edit.__name__, word) for edit, word in made],
        )
        left_out += sum(map(is_unchanged, results))
        failed += len(failures(results))
    print(f"{left_out} results left out, {failed} failures")
    assert left_out and failed
