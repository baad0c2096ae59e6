import queue
import signal
import subprocess
import sys
import threading

import pytest

from symtest.testing import need_program


class Watcher:
    def __init__(self, project, *args):
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "symtest", "watch", *args],
            cwd=project.folder,
            env=project.environment,
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.lines = queue.SimpleQueue()
        threading.Thread(
            target=lambda: [*map(self.lines.put, self.process.stdout)], daemon=True
        ).start()

    def round(self):
        """The verdicts of the next round, in order."""
        self.said = ""
        while not (line := self.lines.get(timeout=60)).startswith("watching"):
            self.said += line
        rows = (
            line.split() for line in self.said.splitlines() if line.startswith(("PASS", "FAIL"))
        )
        return [f"{row[0]} {row[1]}" for row in rows]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(30) == 128 + signal.SIGTERM


def write_suite(project):
    for name in "ab":
        project.write(
            f"{name}.sh",
            f"read word <data/{name}; echo $word >{name}.out; test {name} = a || {{ : <>log; /bin/rm log; }}; test $word = good\n",
        )
        project.write(f"data/{name}", "good\n")
    project.write(
        "test_cases.yaml",
        "test_cases:\n"
        + "".join(
            f"  - {{name: {n}, command: /bin/sh {n}.sh, expected: {{return_code: 0}}}}\n"
            for n in "ab"
        ),
    )


def test_a_save_reruns_what_it_affects_and_earlier_failures_come_first(project):
    need_program("strace")
    write_suite(project)
    with Watcher(project) as watcher:
        assert watcher.round() == ["PASS a", "PASS b"]
        project.write("notes.txt", "No test reads this, so no round comes of it.")
        project.write("data/b", "bad\n")
        assert watcher.round() == ["FAIL b"] and "1 failed, 1 unchanged" in watcher.said
        project.write("new", "good again\n").replace(project / "data/a")
        assert watcher.round() == ["FAIL b", "FAIL a"]


def test_a_broken_spec_is_reported_and_a_new_one_is_found(project):
    need_program("strace")
    project.write("a.txtar", "exec true\nreturn code == 0\n")
    with Watcher(project) as watcher:
        assert watcher.round() == ["PASS a.txtar"]
        project.write("a.txtar", "exec true\nretrun code == 0\n")
        assert watcher.round() == [] and "error: a.txtar:2" in watcher.said
        project.write("a.txtar", "exec true\nreturn code == 0\n")
        assert watcher.round() == [] and "1 unchanged" in watcher.said
        project.write("deep/er/b.txtar", "exec false\nreturn code == 0\n")
        assert watcher.round() == ["FAIL deep/er/b.txtar"]


def test_without_tracing_it_watches_what_the_spec_names(project):
    write_suite(project)
    project.environment["PATH"] = str(project / "nothing")
    project.write(
        "t.txtar", "with inputs: data/a\nexec /bin/cat a\noutput equals file ${root}/want\n"
    )
    project.write("want", "good\n")
    with Watcher(project, ".") as watcher:
        assert len(watcher.round()) == 3 and "needs strace, so only specs" in watcher.said
        project.write("want", "good \n")
        assert watcher.round() == ["PASS t.txtar"]
        project.write("b.sh", "exit 0\n")
        assert watcher.round() == ["PASS b"]
        project.write("data/a", "bad\n")
        assert watcher.round() == ["FAIL t.txtar"]
    assert not (project / ".symtest/changed.json").exists()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--update-baseline", "does not update"),
        ("--repeat=2", "cannot go with"),
        ("nowhere", "nowhere"),
    ],
)
def test_an_error_in_the_first_round_ends_it(project, flag, message):
    write_suite(project)
    assert message in project.symtest("watch", flag, "--yes", exits=2).stderr
