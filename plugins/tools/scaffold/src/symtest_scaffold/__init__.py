"""`symtest new-plugin`. Each template is a txtar-like list of files, with `$names` to fill in."""

from __future__ import annotations

import re
from argparse import ArgumentParser
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

import symtest
from symtest import API_VERSION, Command, Loader, Plugins, Session, SymtestError

__all__ = ["NewPlugin"]

_KINDS = ("loader", "action", "comparator", "filter", "fixture", "reporter", "selector")


class NewPlugin(Command):
    """Write a small, working plugin package, with tests.

    examples:
      symtest new-plugin comparator mesh
      symtest new-plugin fixture license-server --dir plugins/license
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("kind", type=str.lower, choices=_KINDS)
        parser.add_argument("name", help="lower-case letters, digits and hyphens")
        parser.add_argument("--dir", type=Path, help="default: ./symtest-NAME")

    def run(self, session: Session) -> int:
        kind, name = session.options.kind, session.options.name.removeprefix("symtest-")
        if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
            raise SymtestError(
                f"{name!r} cannot name a plugin; use lower-case letters, digits and hyphens"
            )
        snake = name.replace("-", "_")
        folder: Path = session.options.dir or Path(f"symtest-{name}")
        if folder.exists() and any(folder.iterdir()):
            raise SymtestError(f"{folder} is not empty")
        if name in session.plugins.names(kind) or name == "core" or find_spec(f"symtest_{snake}"):
            raise SymtestError(f"the name {name!r} is taken by an installed plugin")
        if kind == "action" and any(
            name in each.words() for each in session.plugins.all(Loader).values()
        ):
            raise SymtestError(f"{name!r} is a word of a spec format")
        camel = snake.title().replace("_", "")
        values = {
            "kind": kind,
            "name": name,
            "snake": snake,
            "module": f"symtest_{snake}",
            "Class": camel
            if camel.endswith(kind.title()) and camel not in symtest.__all__
            else camel + kind.title(),
            "api": API_VERSION,
        }
        for template in ("package", kind):
            text = files(__package__).joinpath(f"templates/{template}.txt").read_text("utf-8")
            _, *parts = re.split(r"(?m)^-- (\S+) --\n", Template(text).substitute(values))
            for file, content in zip(parts[::2], parts[1::2], strict=True):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_text(content, encoding="utf-8")
        print(f"wrote {folder}; its README.md says how to install and test it")
        return 0
