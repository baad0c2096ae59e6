"""One case file, with all that it imports, as cases."""

from pathlib import Path

from symtest import Case, Suite, SymtestError
from symtest_flags import Overrides

from . import _lint
from ._imports import Tree
from ._translate import Translator
from .merging import resolve, substituted, value_text


def load_file(path: Path, suite: Suite) -> list[Case]:
    given = dict(Overrides.of(suite.session).variables)
    tree = Tree(path, suite)
    for entry in tree.entries:
        _lint.empty_checks(entry, suite)
    setup = {key: substituted(value_text(value), given) for key, value in tree.environment.items()}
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
    _lint.repeated_names(cases, suite)
    if suite.thorough:
        _lint.thorough(cases, suite)
    return cases
