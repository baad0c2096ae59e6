from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symtest import Case, Loader, Location, Suite
from symtest_documents import display


class Btests(Loader):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument_group("btests").add_argument
        add("--step", metavar="A,B", help="run only these steps, keeping result/")
        add("--noclean", action="store_true", help="keep what result/ holds")
        add("--arch", help="the value of ${arch}")
        add("--image", help="the value of the test variable IMAGE")
        add("--stdout", action="store_true", help="echo transcripts")

    def claims(self, path: Path) -> bool:
        is_definition = path.name.lower() in ("def.yaml", "def.yml")
        return os.path.isfile(path if is_definition else os.path.join(path, "def.yaml"))

    def words(self) -> list[str]:
        from .schema import ACTIONS

        return list(ACTIONS)

    def schema(self) -> Mapping[str, Any]:
        from .schema import DEFINITION

        return DEFINITION

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        from ._definition import load_test

        if path.name != "def.yaml" and path.is_file():
            suite.warn(
                "this is not run; name it def.yaml to make it a btest", Location(display(path))
            )
            return []
        return load_test(path.parent if path.name == "def.yaml" else path, name, suite)

    def editor(self) -> Any:
        from ._editor import BtestEditor

        return BtestEditor()
