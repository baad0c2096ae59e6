"""`symtest init`."""

import os
from argparse import ArgumentParser
from pathlib import Path

from symtest import Command, Plugins, Session
from symtest_documents import display, dump_yaml
from symtest_project import FILE, find_root
from symtest_system import files

_PROJECT = """\
# Settings for every test in this folder and below it.
defaults:
  strict: true    # Exit codes count, text is compared as it is, and a warning fails its test.
  hermetic: true  # A fresh HOME, a fixed locale and time zone, and almost none of your variables.
{line_ends}  # path: ["${{root}}/build"]
  # env: {{NO_COLOR: 1}}
  # pass_env: ["MYTOOL_*"]
  # secrets: [API_TOKEN]
"""
_LINE_ENDS = "  any_line_end: true  # CRLF equals LF, so the same baselines serve every system.\n"
_TEST = """\
# sort puts lines in order. Put your own program in its place.
exec sort names.txt
stdout equals file sorted.txt
stderr equals ''

-- names.txt --
pear
apple
-- sorted.txt --
apple
pear
"""
_IGNORED = b".symtest/"


class Init(Command):
    """Start a suite: a strict, hermetic symtest.yaml and one test.

    It has git ignore .symtest/, where runs keep their state. No file is overwritten.

    examples:
      symtest init
      symtest init system-tests
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("folder", nargs="?", default=".", metavar="DIR")

    def run(self, session: Session) -> int:
        folder = Path(os.path.abspath(session.options.folder))
        line_ends = "" if files.LINE_END == "\n" else _LINE_ENDS
        _create(folder / FILE, _extends(folder, session) + _PROJECT.format(line_ends=line_ends))
        _create(folder / "tests/first.txtar", _TEST)
        _ignore(folder / ".gitignore")
        return 0


def _extends(folder: Path, session: Session) -> str:
    """The nearest project file counts alone, so this one would hide any above it."""
    if not (above := find_root(session, folder.parent)) or above == folder:
        return ""
    return dump_yaml({"extends": os.path.relpath(above / FILE, folder).replace(os.sep, "/")}) + "\n"


def _create(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(path, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        print(f"kept {display(path)}, which was there")
    else:
        print(f"wrote {display(path)}")


def _ignore(path: Path) -> None:
    old = path.read_bytes() if path.exists() else b""
    if _IGNORED.strip(b"/") in (line.strip().strip(b"/") for line in old.splitlines()):
        return
    end = b"\r\n" if b"\r\n" in old else b"\n"
    with open(path, "ab") as file:
        if old and not old.endswith(b"\n"):
            file.write(end)
        file.write(_IGNORED + end)
    print(f"added {_IGNORED.decode()} to {display(path)}")
