import json
import re
import sys

import pytest

PRELUDE = """
import datetime, json, os, random, secrets, socket, sys, tempfile, time, uuid
N = int(open(os.path.join(os.path.dirname(__file__), "n")).read())
def say(*parts):
    print(*parts, file=open("out", "a"))
def noisy(x):
    return x * (1 + random.uniform(-1e-9, 1e-9))
"""
# Each program writes `out`, and N is the real result, next to the noise or within it.
NOISY = {
    "iso time": ("txtar", 'say(datetime.datetime.now().isoformat(), "total", N)'),
    "whole seconds": ("btest", 'say(time.ctime(), "total", N)'),
    "time beside a fixed one": (
        "txtar",
        'say("now", time.strftime("%F %T")); say(f"built 2020-01-01 10:00:{N}")',
    ),
    "epoch": ("text", 'say(f"at={time.time()} total={N}")'),
    "pid": ("btest", 'say("pid", os.getpid(), "total", N)'),
    "pid beside a fixed one": ("txtar", 'say("worker pid", os.getpid()); say("init pid", N)'),
    "uuid": ("text", 'say("request", uuid.uuid4(), "gave", N)'),
    "address": ("txtar", "say(object(), N)"),
    "port": (
        "btest",
        's = socket.create_server(("127.0.0.1", 0)); say("on %s:%d," % s.getsockname(), N, "routes")',
    ),
    "duration": ("text", 'say(f"solved {N} in {random.random():.4f}s")'),
    "duration beside a limit": ("txtar", 'say(f"took {random.random():.4f}s, limit {N}s")'),
    "temporary name": (
        "btest",
        'say("wrote", tempfile.NamedTemporaryFile(dir="/tmp", suffix=".dat").name, N)',
    ),
    "working folder": ("txtar", 'say(os.getcwd() + f"/part{N}")'),
    "token": ("txtar", 'say(f"token: {secrets.token_urlsafe(24)} for user {N}")'),
    "hash": ("btest", 'say("commit", secrets.token_hex(20), "has", N, "files")'),
    "hash of the time": (
        "txtar",
        'import hashlib; say(f"[main {hashlib.md5(time.ctime().encode()).hexdigest()[:7]}] {N} files")',
    ),
    "order": ("txtar", "[say(name, N) for name in random.sample(list('abcdefgh'), 8)]"),
    "order and ids": (
        "btest",
        "[say('job', name, 'id', random.getrandbits(30), 'gave', N) for name in random.sample(list('abcdefgh'), 8)]",
    ),
    "progress lines": (
        "text",
        '[say("waiting, try", n) for n in range(random.randrange(1, 30))]; say("total", N)',
    ),
    "rounding": ("text", 'say("energy", noisy(N / 7))'),
    "rounding in a script": ("txtar", 'say("energy", noisy(N / 9.01))'),
    "many lines": (
        "text",
        '[say(f"row {n} of {N}: memory {random.getrandbits(20)} kB") for n in range(300)]',
    ),
    "json": (
        "json",
        'say(json.dumps({"runs": [{"id": secrets.token_hex(), "x": noisy(N / 7)} for _ in "ab"], "at": time.time()}))',
    ),
    "csv": (
        "csv",
        'say("node,t,cpu"); [say(f"{n},{noisy(N / 11)},{random.random()}") for n in range(9)]',
    ),
    "csv order": ("csv", 'say("node,t"); [say(f"{n},{N}") for n in random.sample(range(9), 9)]'),
    "xml": (
        "xml",
        """say(f'<r made="{time.time()}"><a>{N}</a><a id="{uuid.uuid4()}">{noisy(N / 11)}</a></r>')""",
    ),
    "hdf5": (
        "h5",
        'import h5py; f = h5py.File("out", "w"); f["x"] = [noisy(N / 11)]; f.attrs["made"] = str(uuid.uuid4())',
    ),
}


def suite(project, kind, program):
    project.write("n", "42")
    tool = project.write("tool.py", PRELUDE + program)
    if kind == "txtar":
        return project.write(
            "t.txtar",
            f"# kept\nexec python {tool}\nfile out equals file want\nexec echo 1\noutput equals 1\n-- want --\n",
        )
    if kind == "btest":
        steps = f"      - run: {sys.executable} {tool}\n      - diff: result/out reference/out  # kept\n"
        return project.write("t.btest/def.yaml", f"steps:\n  - s:\n{steps}")
    return project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: t
            command: python tool.py
            outputs: [out]
            expected:
              compare_files:
                - {{actual: out, baseline: want, type: {kind}}}  # kept
        """,
    )


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISY)
def test_noise_is_cured_and_a_real_change_still_fails(project, noise):
    spec = suite(project, *NOISY[noise])
    project.symtest("run", "--update-baseline", "-y")
    assert "added: " in project.symtest("stabilize", "--write").stdout
    assert "# kept" in spec.read_text()
    project.symtest("run")
    project.write("n", "43")
    project.symtest("run", exits=1)


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ('say("check", ["ok", "bad"][count % 2])', "'check bad' in one run"),
        ('say("errors:", count % 2)', "not cured"),
        ('say("start"); count % 2 and say("error: disk")', "come and go"),
        ('say("total:", [100, 97][count % 2])', "not cured"),
        ("say(secrets.token_hex())", "everything varies"),
        ('say("total", N + bool(count))', "in the same way in every run"),
    ],
)
def test_a_flake_or_a_real_change_is_reported_and_not_masked(project, program, said):
    counter = 'count = len(os.listdir(runs := __file__ + ".runs")); os.mkdir(f"{runs}/{count}")\n'
    (project / "tool.py.runs").mkdir()
    before = (spec := suite(project, "txtar", counter + program)).read_text()
    project.symtest("run", "--update-baseline", "-y")
    assert before != (before := spec.read_text())
    assert said in project.symtest("stabilize", "--write", exits=1).stdout
    assert spec.read_text() == before


def test_without_write_it_only_proposes(project):
    spec = suite(project, *NOISY["pid"])
    project.symtest("run", "--update-baseline", "-y")
    before = spec.read_text()
    assert (
        "def.yaml:4: t.btest: proposed: filter pids" in project.symtest("stabilize", exits=1).stdout
    )
    assert spec.read_text() == before


def test_a_json_spec_with_crlf_keeps_its_layout(project):
    case = {
        "name": "t",
        "command": "sh -c 'echo pid $$ of 42 >out.txt'",
        "expected": {
            "compare_files": [{"actual": "out.txt", "baseline": "want.txt", "filters": "trim"}]
        },
    }
    before = json.dumps({"test_cases": [case]}, indent=4).replace("\n", "\r\n")
    spec = project.write("test_cases.json", before.encode())
    project.symtest("run", "--update-baseline", "-y")
    project.symtest("stabilize", "--write")
    assert spec.read_bytes().decode() == before.replace('"trim"', '["trim", "pids"]')


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ('"t": 1 + random.random() * 8e-4, "rows": 1000 + N', "rows is 1043 in every run"),
        ('"t": 1 + random.random() * 8e-4, "rows": 1000', "off by one"),
        (
            '"status": random.choice(["200 OK", "500 Oops"]) + " " * (N - 42), "a": 1',
            "200 OK|500 Oops",
        ),
    ],
)
def test_a_field_or_a_tolerance_that_would_hide_a_result_is_refused(project, fields, said):
    spec = suite(project, "json", f"say(json.dumps({{{fields}}}))")
    before = spec.read_text()
    project.symtest("run", "--update-baseline", "-y")
    project.write("n", "43")
    assert re.search(
        f"not cured.*({said}|every run)", project.symtest("stabilize", "--write", exits=1).stdout
    )
    assert spec.read_text() == before
