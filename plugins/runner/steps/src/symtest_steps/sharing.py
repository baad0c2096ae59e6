"""Tests that meet in one file: none removes a baseline, and those that write it take turns."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from symtest import Case, Suite
from symtest_documents import display

from ._files import Files, outputs
from ._subjects import Outputs


def protect_baselines(suite: Suite) -> None:
    listed = [trait.listed_at for case in suite.cases if (trait := case.trait(Outputs))]
    expected = {
        path for case in (suite.cases if listed else ()) for path in Files.of(case).expected
    }
    baselines = {*expected, *map(os.path.realpath, expected)}
    for path, place in (each for files in listed for each in files.items()):
        # A link is removed and not followed, but a program would write through it.
        names = {path, os.path.realpath(path)}
        if not baselines.isdisjoint(above for name in names for above in _upwards(name)):
            message = f"{display(path)} is a baseline; listing it in 'outputs' would delete it"
            suite.error(message, place)


def taking_turns(cases: Sequence[Case], files: Sequence[Files], *, updating: bool) -> list[Case]:
    """The cases, with a lock on each file that several of them write."""
    claims = [_written(case, its, updating) for case, its in zip(cases, files, strict=True)]
    everyones = set().union(*claims)
    # A test that judges a folder meets each that writes a file in it.
    widest = {path: [*filter(everyones.__contains__, _upwards(path))][-1] for path in everyones}
    claims = [{widest[path] for path in paths} for paths in claims]
    users = Counter(path for paths in claims for path in paths)

    def with_locks(case: Case, paths: set[str]) -> Case:
        if not (shared := sorted(path for path in paths if users[path] > 1)):
            return case
        return replace(case, needs=case.needs._replace(locks=(*case.needs.locks, *shared)))

    return list(map(with_locks, cases, claims))


def _written(case: Case, files: Files, updating: bool) -> set[str]:
    return {
        *map(
            os.path.realpath, (*outputs(case), *files.actual, *(files.expected if updating else ()))
        )
    }


def _upwards(path: str) -> Iterable[str]:
    return (path, *map(str, PurePath(path).parents))
