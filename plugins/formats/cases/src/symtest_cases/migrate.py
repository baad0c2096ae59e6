"""`symtest migrate`."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from symtest import Command, Invalid, Plugins, Session, Suite, SymtestError
from symtest_documents import Table, display, dump_json, dump_yaml, read_document, save

from ._imports import Tree
from .merging import layered


class Migrate(Command):
    """Rewrite a flat case file, and all that it imports, in the layered form.

    Both forms run, so this is optional. It writes STEM.v2.EXT beside each file. Comments are lost.

    examples:
      symtest migrate suite.json
      symtest migrate suite.yaml --in-place
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("file")
        parser.add_argument("-w", "--workspace", metavar="DIR")
        group = parser.add_mutually_exclusive_group()
        group.add_argument(
            "-o", "--output", metavar="FILE", help="where the first file's copy goes"
        )
        group.add_argument("--in-place", action="store_true", help="overwrite the files")

    def run(self, session: Session) -> int:
        options = session.options
        root, suite = session.workspace / options.file, Suite(session)
        Tree(root, suite)
        if suite.errors:
            raise Invalid(suite.errors)
        files = [Path(os.path.abspath(file)) for file in (root, *suite.files)]
        targets = {
            file.resolve(): file if options.in_place else file.with_suffix(f".v2{file.suffix}")
            for file in files
        }
        if options.output:
            targets[root.resolve()] = Path(os.path.abspath(session.workspace / options.output))
        for source, target in targets.items():
            if target.resolve() != source and target.resolve() in targets:
                raise SymtestError(
                    f"the copy would overwrite {display(target)}, which is part of the suite"
                )
        texts = {targets[file.resolve()]: _migrated(file, targets) for file in files}
        for target, text in texts.items():
            save(target, text.encode())
            print(display(target))
        return 0


def _migrated(file: Path, targets: dict[Path, Path]) -> str:
    target = targets[file.resolve()]

    def moved(entry: Table) -> dict[str, Any]:
        if "import" in entry:
            imported = targets[(file.parent / entry["import"].replace("\\", "/")).resolve()]
            return entry | {"import": os.path.relpath(imported, target.parent).replace(os.sep, "/")}
        case = layered(entry)
        if (execution := case.table("execution")).get("steps") and not execution.get("command"):
            execution.pop("command", None)  # symtest-cli's editor writes an empty one there.
        return case

    document = read_document(file)
    document["test_cases"] = list(map(moved, document["test_cases"]))
    return (
        dump_json(document) + "\n"
        if target.suffix.lower() in (".json", ".jsonc")
        else dump_yaml(document)
    )
