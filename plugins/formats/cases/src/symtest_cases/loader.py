from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symtest import Case, Loader, Suite, SymtestError
from symtest_documents import Table

from . import _lint
from ._imports import Tree
from ._translate import Translator
from .merging import resolve, substituted, value_text
from .schema import SCHEMA

_SUFFIXES = (".json", ".jsonc", ".yaml", ".yml")


def _assignment(text: str) -> str:
    if "=" not in text:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return text


class CaseFiles(Loader):
    fallback = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--var",
            action="append",
            type=_assignment,
            metavar="NAME=VALUE",
            help="the value of {NAME} in case files (repeatable)",
        )

    def claims(self, path: Path) -> bool:
        name = path.name.lower()
        named = name.startswith("test_cases") or ".symtest." in name
        return named and name.endswith(_SUFFIXES) and path.is_file()

    def schema(self) -> Mapping[str, Any]:
        return SCHEMA

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        pairs = (text.partition("=") for text in suite.session.option("var", ()))
        given = {key.strip(): value.strip() for key, _, value in pairs}
        tree = Tree(path, suite)
        for entry in tree.entries:
            _check_one_way_to_run(entry, suite)
        setup = {
            key: substituted(value_text(value), given) for key, value in tree.environment.items()
        }
        translator = Translator(str(path), setup, suite)
        cases = []
        for entry in resolve(tree.entries, suite, complete=tree.complete):
            own = {key: value_text(value) for key, value in entry.table("variables").items()}
            try:
                cases.append(
                    translator.case(substituted(entry, own | given) if own or given else entry)
                )
            except SymtestError as error:
                for problem in error.problems:
                    suite.error(f"case {entry['name']!r}: {problem.message}", problem.location)
        _lint.protect_baselines(cases, suite)
        _lint.repeated_names(cases, suite)
        if suite.thorough:
            _lint.thorough(cases, suite)
        return cases


def _check_one_way_to_run(entry: Table, suite: Suite) -> None:
    execution = entry.get("execution")
    if execution and execution.get("command") and execution.get("steps"):
        message = f"case {entry.get('name')!r}: 'execution' has 'command' or 'steps', not both"
        suite.error(message, execution.at("steps"))
