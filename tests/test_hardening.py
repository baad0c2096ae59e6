"""Kills, full disks and hostile input. SYMTEST_KILLS=200 makes the first test a long one."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import indent

import psutil
import pytest

from symtest.testing import need_program, run_suite

CASE = "test_cases:\n  - {name: a, command: echo new, expected: {return_code: 0}}\n"
SCRIPT = "exec echo new\noutput equals file want\n-- want --\nold\n"
DECLARED = "testscript: {files: ['**/*.script.txt']}\nmarkdown: {files: ['**/*.md']}\ncram: {}\n"
EMBEDDING = {
    "txtar": "exec cat {source}\noutput equals file want\n-- want --\n{lines}",
    "script.txt": "exec cat {source}\ncmp stdout want\n-- want --\n{lines}",
    "t": "  $ cat {source}\n{indented}",
    "md": "```console\n$ cat {source}\n{lines}```\n",
}


def baseline_text(name, project, lines):
    """A file of that name which expects these lines of new.txt: a spec, or else just the lines."""
    layout = EMBEDDING.get(name.partition(".")[2], "{lines}")
    return layout.format(source=project / "new.txt", lines=lines, indented=indent(lines, "  "))


def start(project, *args, before=(), **more):
    command = [*before, sys.executable, "-m", "symtest", *args]
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | more
    return subprocess.Popen(command, cwd=project.folder, env=project.environment, text=True, **more)


def marked(marker):
    return [
        each
        for each in psutil.process_iter(["environ"])
        if (each.info["environ"] or {}).get("MARKER") == marker
    ]


@pytest.mark.parametrize(
    "args",
    [("run", "-j2", "--update-baseline", "-y", "--history-dir=h"), ("accept", "--all")],
    ids=lambda args: args[0],
)
@pytest.mark.slow
def test_a_kill_at_any_moment_leaves_each_baseline_old_or_new(project, args):
    project.environment["MARKER"] = marker = str(project.folder)
    project.environment["TMPDIR"] = str(project.write(".tmp/x", "").parent)
    old, new = "old" * 70 + "\n", "new" * 70 + "\n"
    project.write("new.txt", new * 1000)
    project.write("symtest.yaml", DECLARED)
    case = "  - {name: c%d, command: cp new.txt got%d.txt, expected: {compare_files: [{actual: got%d.txt, baseline: want%d.txt}]}}\n"
    project.write("test_cases.yaml", "test_cases:\n" + "".join(case % ((n,) * 4) for n in range(3)))
    project.write("b.btest/def.yaml", f"steps: [s: [diff: {project / 'new.txt'} want.txt]]")
    names = ["want0.txt", "want1.txt", "want2.txt", "b.btest/want.txt"]
    names += [f"spec.{suffix}" for suffix in EMBEDDING]
    before, after = (
        {name: baseline_text(name, project, line * 1000) for name in names} for line in (old, new)
    )

    def not_among(*versions):
        texts = {name: (project / name).read_text() for name in names}
        return [name for name in names if all(texts[name] != each[name] for each in versions)]

    def attempt(delay):
        for name, text in before.items():
            project.write(name, text.encode())
        if args[0] == "accept":
            project.symtest("run", "-j2", exits=1)
        began = time.monotonic()
        with start(project, *args, stdout=subprocess.DEVNULL) as runner:
            if delay is not None:
                time.sleep(delay)
                runner.kill()
        return time.monotonic() - began

    whole, chance = attempt(None), random.Random(1)
    assert not not_among(after)
    for _ in range(int(os.environ.get("SYMTEST_KILLS", 12)) // 2):
        attempt(chance.uniform(0.4, 1) * whole)
        assert not not_among(before, after)
        for state in (*project.folder.glob(".symtest/*.json"), *project.folder.glob("h/*.json")):
            assert json.loads(state.read_text())
        assert not psutil.wait_procs(marked(marker), timeout=20)[1] or not marked(marker)
        if args[0] == "accept":
            project.symtest(*args)
            assert not not_among(after)


def kill_in_mid_write(project, folder, size, *args):
    """Returns the start of the new content, which the kill left in one of the folder's files."""

    def contents():
        return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}

    before = contents()
    project.environment["TMPDIR"] = str(project.write(".tmp/x", "").parent)
    done = subprocess.run(
        [
            sys.executable,
            "-B",
            Path(__file__).parent / "kill_in_write.py",
            folder,
            str(size),
            *args,
        ],
        cwd=project.folder,
        env=project.environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == -signal.SIGKILL, done.stdout + done.stderr
    changed = [data for path, data in contents().items() if data != before.get(path)]
    (torn,) = [data for data in changed if len(data) == size]
    return torn


@pytest.mark.parametrize("command", ["run --update-baseline -y", "accept --all"])
@pytest.mark.parametrize("suffix", ["txt", *EMBEDDING])
def test_a_kill_in_mid_write_leaves_the_old_baseline(project, command, suffix):
    old, new = (
        baseline_text(f"want.{suffix}", project, f"{word}\n" * 1000) for word in ("old", "new")
    )
    project.write("new.txt", "new\n" * 1000)
    project.write("symtest.yaml", DECLARED)
    baseline = project.write(f"kept/want.{suffix}", old.encode())
    if suffix not in EMBEDDING:
        project.write(
            "test_cases.yaml",
            "test_cases: [{name: a, command: echo, expected: {compare_files: [{actual: new.txt, baseline: kept/want.txt}]}}]",
        )
    assert not run_suite(project.folder).ok

    torn = kill_in_mid_write(project, baseline.parent, 2000, *command.split())
    assert torn.decode() == new[:2000]
    assert baseline.read_text() == old

    project.symtest(*command.split())
    assert baseline.read_text() == new
    assert list(baseline.parent.iterdir()) == [baseline]


@pytest.mark.parametrize("name", [".symtest/last_run.json", "history/history.json"])
def test_a_kill_in_mid_write_leaves_the_old_verdicts_and_times(project, name):
    project.write("first.txtar", "exec true\n")
    project.write("second.txtar", "exec true\n")
    run_suite(project.folder, "first.txtar", "--history-dir=history")
    state = project / name
    old, neighbours = state.read_bytes(), set(state.parent.iterdir())

    args = ["run", "second.txtar", "--history-dir=history"]
    assert kill_in_mid_write(project, state.parent, 20, *args).startswith(b"{")
    assert state.read_bytes() == old

    assert "corrupt" not in project.symtest(*args).stderr
    assert "first.txtar" in state.read_text() and "second.txtar" in state.read_text()
    assert set(state.parent.iterdir()) == neighbours


def test_a_kill_in_mid_write_leaves_the_old_progress(project):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: a
            steps:
              - {command: sh -c "echo first >>log", expected: {return_code: 0}}
              - {command: test -f mended, expected: {return_code: 0}}
              - {command: sh -c "echo last >>log", expected: {return_code: 0}}
        """,
    )
    assert not run_suite(project.folder).ok
    (state,) = project.folder.glob(".symtest/sequence_state/*/state.json")
    old = state.read_bytes()
    project.write("mended", "")

    assert kill_in_mid_write(project, state.parent, 20, "run", "--resume").startswith(b"{")
    assert state.read_bytes() == old

    assert run_suite(project.folder, "--resume").ok
    assert (project / "log").read_text() == "first\nlast\n"


def test_a_kill_in_mid_write_leaves_the_old_pending_change(project):
    script = project.write("t.txtar", SCRIPT)
    assert not run_suite(project.folder).ok
    (pending,) = project.folder.glob(".symtest/pending/*.zip")
    old = pending.read_bytes()
    project.write("t.txtar", SCRIPT.replace("new", "newer"))

    assert kill_in_mid_write(project, pending.parent, 200, "run").startswith(b"PK")
    assert pending.read_bytes() == old

    assert not run_suite(project.folder).ok
    project.symtest("accept", "--all")
    assert script.read_text().endswith("-- want --\nnewer\n")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
HOSTILE = {
    "alias bomb": ({"test_cases.yaml": BOMB + CASE}, "test_cases.yaml:", "alias"),
    "alias bomb in a btest": ({"t/def.yaml": BOMB}, "def.yaml:", "alias"),
    "alias bomb in the project": (
        {"symtest.yaml": BOMB, "t.txtar": SCRIPT},
        "symtest.yaml:",
        "alias",
    ),
    "alias loop": ({"test_cases.yaml": "test_cases: &a [*a]"}, "test_cases.yaml:1", "alias"),
    "deep YAML": (
        {"test_cases.yaml": "test_cases: " + "[" * 200_000},
        "test_cases.yaml:1",
        "nested",
    ),
    "deep JSON": ({"test_cases.json": "[" * 200_000}, "test_cases.json:1", "nested"),
    "import cycle": (
        {
            "test_cases.yaml": "test_cases: [import: b.yaml]",
            "b.yaml": "test_cases: [import: test_cases.yaml]",
        },
        "b.yaml:1",
        "cycle",
    ),
    "a marker with a stray space": (
        {"t.txtar": SCRIPT.replace("want --", "want -- ")},
        "t.txtar:3",
        "spaces",
    ),
    "a later marker with a stray space": (
        {"t.txtar": SCRIPT + "-- input -- \nx\n"},
        "t.txtar:5",
        "spaces",
    ),
    "old Mac line ends": ({"t.txtar": SCRIPT.replace("\n", "\r")}, "t.txtar:1", "line ends"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_input_gets_a_quick_clear_error(project, name):
    files, place, cause = HOSTILE[name]
    for file, text in files.items():
        project.write(file, text.encode())
    runner = start(project, "run", preexec_fn=capped)
    said = runner.communicate()[0]
    assert (
        runner.returncode in (1, 2) and place in said and cause in said and "crashed" not in said
    ), said


def test_a_closed_pipe_ends_the_run_and_its_commands(project):
    project.environment["MARKER"] = marker = str(project.folder)
    project.write("a.txtar", "exec true\n")
    project.write("b.txtar", "exec sleep 600\n")
    closed, pipe = os.pipe()
    os.close(closed)
    runner = start(project, "run", "-j2", stdout=pipe, stderr=subprocess.PIPE)
    os.close(pipe)
    assert (runner.communicate(timeout=60)[1], runner.returncode) == ("", 141)
    assert not marked(marker)


@pytest.fixture
def on_mount(project):
    """Runs shell lines in a mount namespace of our own, on a small file system in `disk`."""
    inside = [need_program("unshare"), "-Urm"]
    if subprocess.run([*inside, "true"]).returncode:
        pytest.skip("this system allows no user namespaces")
    project.write("t.txtar", SCRIPT)
    (project / "disk").mkdir()

    def run(lines):
        script = f"mount -t tmpfs -o size=256k none disk && cp t.txtar disk && cd disk && {lines}; echo exit $?; tail -1 t.txtar"
        done = subprocess.run(
            [*inside, "sh", "-c", script],
            cwd=project.folder,
            env=project.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stdout and "crashed" not in done.stdout, done.stdout
        return done.stdout

    return run


FILL = "{ cat /dev/zero >fill 2>/dev/null; true; }"
# Without `ignore`, mount repeats the owner's outer uid, which a user namespace refuses.
READ_ONLY = "mount --options-mode ignore -o remount,ro ."


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (f"{FILL} && symtest run --update-baseline -y", "No space left"),
        (f"symtest run >/dev/null; {FILL} && symtest accept --all", "No space left"),
        (f"{FILL} && TMPDIR=$PWD symtest run --archive=a.zip --junit-xml=r.xml", "No space left"),
        (
            "echo 'exec head -c 9000000 /dev/zero' >big.txtar && TMPDIR=$PWD symtest run big.txtar",
            "No space left",
        ),
        (f"{READ_ONLY} && symtest run --update-baseline -y", "Read-only file system"),
    ],
)
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(on_mount, lines, cause):
    said = on_mount(lines)
    assert cause in said and said.endswith(("exit 1\nold\n", "exit 2\nold\n")), said


def test_a_read_only_workspace_can_still_pass(on_mount):
    assert "exit 0" in on_mount(f"sed -i s/old/new/ t.txtar && {READ_ONLY} && symtest run")


def test_a_python_built_without_memfd_runs_commands(project):
    project.write(".site/sitecustomize.py", "import os\nvars(os).pop('memfd_create', None)\n")
    project.environment["PYTHONPATH"] = str(project / ".site")
    project.write("test_cases.yaml", CASE)
    project.symtest("run")
