"""Tests that meet in one file: none removes a baseline, and those that write it take turns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from symtest import Case, Suite
from symtest_documents import display

from ._files import Files, outputs
from ._paths import RealPaths, upwards
from ._subjects import Outputs


def protect_baselines(suite: Suite) -> None:
    if not (listed := [trait.listed_at for case in suite.cases if (trait := case.trait(Outputs))]):
        return
    real = RealPaths()
    expected = {path for case in suite.cases for path in Files.of(case).expected}
    baselines = {*expected, *(real[path] for path in expected)}
    for path, place in (each for files in listed for each in files.items()):
        # A link is removed and not followed, but a program would write through it.
        if not all(baselines.isdisjoint(upwards(name)) for name in {path, real[path]}):
            message = f"{display(path)} is a baseline; listing it in 'outputs' would delete it"
            suite.error(message, place)


def taking_turns(cases: Sequence[Case], files: Sequence[Files], *, updating: bool) -> list[Case]:
    """The cases, with a lock on each file that several of them write."""
    real = RealPaths()
    claims = [
        [real[path] for path in (*outputs(case), *its.actual, *(its.expected if updating else ()))]
        for case, its in zip(cases, files, strict=True)
    ]
    if not (everyones := set().union(*claims)):
        return list(cases)
    # A test that judges a folder meets each that writes a file in it.
    widest = {
        path: [path, *filter(everyones.__contains__, upwards(path))][-1] for path in everyones
    }
    widened = [{widest[path] for path in paths} for paths in claims]
    users = Counter(path for paths in widened for path in paths)

    def with_locks(case: Case, paths: set[str]) -> Case:
        if not (shared := sorted(path for path in paths if users[path] > 1)):
            return case
        return replace(case, needs=case.needs._replace(locks=(*case.needs.locks, *shared)))

    return list(map(with_locks, cases, widened))
