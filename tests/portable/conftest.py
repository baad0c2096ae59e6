"""Whole runs that need nothing but Python, so that they mean the same on every system."""

import json
import sys
import time

import psutil
import pytest

collect_ignore = [] if sys.platform == "win32" else ["test_windows.py"]

TOOL = """
import ctypes, json, os, shutil, subprocess, sys, time

verb, *args = sys.argv[1:]
if verb == "say":
    print(*args, sep="\\n")
elif verb == "words":
    print(json.dumps(args))
elif verb == "bytes":
    sys.stdout.buffer.write(bytes.fromhex(args[0]))
elif verb == "cat":
    shutil.copyfileobj(open(args[0], "rb") if args else sys.stdin.buffer, sys.stdout.buffer)
elif verb == "write":
    with open(args[0], "w") as file:
        print(*args[1:], sep="\\n", file=file)
elif verb == "env":
    print(json.dumps([os.environ.get(name) for name in args]))
elif verb == "exit":
    sys.exit(int(args[0]))
elif verb == "crash":
    print("half")
    sys.stdout.flush()
    ctypes.windll.kernel32.ExitProcess(0xC0000005) if os.name == "nt" else os.kill(os.getpid(), 11)
elif verb == "sleep":
    with open(args[0] + ".new", "w") as file:
        file.write(str(os.getpid()))
    os.replace(args[0] + ".new", args[0])
    time.sleep(200)
elif verb == "detach":
    # The process in the middle exits, so the sleeper has no living parent.
    away = {"creationflags": 0x208} if os.name == "nt" else {"start_new_session": True}
    subprocess.Popen([sys.executable, __file__, "sleep", args[0]], **away)
elif verb in ("leave", "hang"):
    subprocess.run([sys.executable, __file__, "detach", args[0]])
    while not os.path.exists(args[0]):
        time.sleep(0.02)
    print("started", flush=True)
    time.sleep(200 if verb == "hang" else 0)
"""


class Suite:
    """A project with `tool`, a program that each format can run."""

    def __init__(self, project):
        self.project = project
        self.argv = [sys.executable, str(project.write("tool.py", TOOL))]
        self.tool = " ".join(f'"{word}"' for word in self.argv)

    def case(self, name, *args, **keys):
        return {
            "name": name,
            "command": self.argv[0],
            "args": [self.argv[1], *args],
            "expected": {"return_code": 0},
            **keys,
        }

    def cases(self, *cases):
        self.project.write("test_cases.json", json.dumps({"test_cases": cases}))

    def script(self, text, name="t.txtar"):
        return self.project.write(name, text.replace("TOOL", self.tool))

    def btest(self, *actions, name="t.btest", **keys):
        steps = json.dumps({"steps": [{"s": actions}], **keys})
        self.project.write(f"{name}/def.yaml", steps.replace("TOOL", json.dumps(self.tool)[1:-1]))

    def statuses(self, *args):
        return {name: each["status"] for name, each in self.project.verdicts(".", *args).items()}

    def await_file(self, name):
        limit = time.monotonic() + 60
        while not (self.project / name).exists():
            assert time.monotonic() < limit, f"{name} never appeared"
            time.sleep(0.05)

    def has_ended(self, pid_file):
        pid, limit = int((self.project / pid_file).read_text()), time.monotonic() + 10
        while time.monotonic() < limit:
            try:
                if not psutil.pid_exists(pid) or (
                    sys.platform != "win32" and psutil.Process(pid).status() == "zombie"
                ):
                    return True
            except psutil.NoSuchProcess:
                return True
            time.sleep(0.05)
        return False


@pytest.fixture
def suite(project):
    return Suite(project)
