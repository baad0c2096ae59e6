"""Writes the folder of one release, by running that release. README.md says how to use it.

usage: python record.py CHECKOUT
"""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(*command, cwd, exits=(0,)):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode not in exits:
        sys.exit(f"{command} exited {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def record_stored_files(symtest, scratch, target):
    whole = shutil.copytree(HERE / "suite", scratch / "whole")
    command = [symtest, "run", ".", "--error-analysis"]
    run(*command, "--history-dir=history", "--archive=run.zip", cwd=whole, exits=[1])
    # Git ignores a folder named .symtest, and the .gitignore in it would hide the rest.
    shutil.copytree(whole / ".symtest", target / "state", ignore=lambda *_: [".gitignore"])
    shutil.copytree(whole / "history", target / "history")
    shutil.copy(whole / "run.zip", target)
    for number in (1, 2):
        part = shutil.copytree(HERE / "suite", scratch / f"shard-{number}")
        archive = f"shard-{number}.zip"
        run(*command, f"--shard={number}/2", f"--archive={archive}", cwd=part, exits=[0, 1])
        shutil.copy(part / archive, target)


def record_plugins(symtest, scratch, target):
    """The suffix keeps pytest, ruff and git from taking these files for the project's own."""
    for kind in ("action", "loader"):
        run(symtest, "new-plugin", kind, f"acme-{kind}", f"--dir={kind}", cwd=scratch)
        for path in (scratch / kind).rglob("*"):
            if path.is_file():
                copy = target / f"{path.relative_to(scratch)}.sample"
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)


def contents(path):
    if path.suffix != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"\n".join(name.encode() + b"\n" + archive.read(name) for name in archive.namelist())


def refuse_traces(folder, *traces):
    for path in folder.rglob("*"):
        for trace in traces:
            pattern = rf"(?<!\w){re.escape(str(trace))}(?!\w)".encode()
            if path.is_file() and re.search(pattern, contents(path)):
                sys.exit(f"{path} holds {trace}, which belongs to this machine")


def main(checkout):
    python, symtest = checkout / ".venv/bin/python", checkout / ".venv/bin/symtest"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        samples = scratch / "samples"
        record_stored_files(symtest, scratch, samples / "stored")
        record_plugins(symtest, scratch, samples / "scaffolded")
        refuse_traces(samples, tempfile.gettempdir(), checkout, Path.home(), socket.gethostname())
        surface = run(python, "-P", HERE / "surface.py", checkout, cwd=scratch)
        (samples / "surface.txt").write_text(surface)
        target = HERE / run(symtest, "--version", cwd=scratch).split()[-1]
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(samples, target)
    print(f"wrote {target}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
