"""Drawing mutants, running them as real tests, and judging the verdicts."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple

from symtest import Call, Result, Status, SymtestError, api

from . import specs
from .model import Target, Writer

UNCHANGED = "nothing is changed"

Verdict = Literal["green", "red", "broken"]


class Origin(NamedTuple):
    """All that it takes to draw a sample again."""

    seed: int
    target: str
    form: str
    round: int


class Trial(NamedTuple):
    """One test to write and run: a mutant, or the unchanged test of its sample."""

    origin: Origin
    change: str
    wanted: Verdict
    write: Writer
    result: Any


class Outcome(NamedTuple):
    origin: Origin
    change: str
    wanted: Verdict
    seen: Verdict
    message: str

    @property
    def fault(self) -> str | None:
        if self.seen == self.wanted:
            return None
        if self.seen == "broken":
            return "broken"
        return "survivor" if self.wanted == "red" else "false alarm"

    def describe(self) -> str:
        seed, target, form, number = self.origin
        lines = [f"{self.fault}: {target} in {form}: {self.change}", *self.message.splitlines()[:1]]
        replay = f"--seed {seed} --replay '{target}/{form}/{number}/{self.change}'"
        return "\n  ".join([*lines, f"python tests/mutation/run.py {replay}"])


def draw(target: Target, form: str, seed: int, number: int) -> list[Trial]:
    """The unchanged test of one sample, then each of its mutants."""
    origin = Origin(seed, target.name, form, number)
    sample = target.draw(Random(repr(tuple(origin))), form)
    trials = [Trial(origin, UNCHANGED, "green", sample.write, sample.original)]
    for wanted, changes in (("red", sample.significant), ("green", sample.free)):
        trials += [Trial(origin, name, wanted, sample.write, new) for name, new in changes.items()]
    return trials


def full_round(targets: Iterable[Target], seed: int, number: int) -> Iterator[list[Trial]]:
    """A sample of every target in every form, with all of its changes."""
    for target in targets:
        if number % target.every == 0:
            for form in target.forms:
                yield draw(target, form, seed, number)


def pairwise_round(targets: Iterable[Target], seed: int) -> Iterator[Trial]:
    """Every change in some form, and every form both unchanged and with a significant change."""
    for target in targets:
        samples = [draw(target, form, seed, 0) for form in target.forms]
        played = {UNCHANGED}
        for unchanged, *mutants in samples:
            significant = [trial for trial in mutants if trial.wanted == "red"]
            first = next(
                (each for each in significant if each.change not in played), significant[0]
            )
            played.add(first.change)
            yield from (unchanged, first)
        # The forms take turns at the changes that are left.
        for change in dict.fromkeys(trial.change for sample in samples for trial in sample):
            if change not in played:
                choices = [each for sample in samples for each in sample if each.change == change]
                yield choices[len(played) % len(choices)]
                played.add(change)


def run(trials: Iterable[Trial], workspace: Path) -> list[Outcome]:
    """Writes each trial into a numbered folder of the workspace, and runs them all as one suite.

    A mutant whose unchanged test does not pass shows nothing, so only that test is reported.
    """
    trials = list(trials)
    (workspace / "symtest.yaml").write_text(specs.PROJECT)
    paths = []
    for number, trial in enumerate(trials):
        (folder := workspace / str(number)).mkdir()
        paths.append(trial.write(folder, trial.result))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        verdicts = _verdicts(paths, workspace)
    outcomes = [
        Outcome(trial.origin, trial.change, trial.wanted, *verdict)
        for trial, verdict in zip(trials, verdicts, strict=True)
    ]
    unsound = {each.origin for each in outcomes if each.change == UNCHANGED and each.fault}
    return [each for each in outcomes if each.change == UNCHANGED or each.origin not in unsound]


def _verdicts(paths: list[Path], workspace: Path) -> list[tuple[Verdict, str]]:
    try:
        report = api.run(api.load(*paths, workspace=str(workspace)), workspace=str(workspace))
    except SymtestError as error:
        if len(paths) == 1:
            return [("broken", str(error))]
        # One invalid spec stops a whole suite, so halve it until that spec stands alone.
        half = len(paths) // 2
        return _verdicts(paths[:half], workspace) + _verdicts(paths[half:], workspace)
    if report.errors:
        raise SymtestError("\n".join(map(str, report.errors)))
    by_folder = {
        (workspace / result.case.source).relative_to(workspace).parts[0]: result
        for result in report.results
    }
    results = [by_folder[path.relative_to(workspace).parts[0]] for path in paths]
    return [(_verdict(result), result.message) for result in results]


def _verdict(result: Result) -> Verdict:
    """Red only if the check under trial failed, which is the last action of the test."""
    if result.status is Status.PASSED:
        return "green"
    # A check that names trouble may be a fault too, so only the kernel's words tell a crash.
    crashed = any(" crashed: " in failure.message for failure in result.failures)
    if crashed or result.status not in (Status.FAILED, Status.ERROR):
        return "broken"
    actions = [_action(call) for step in result.case.steps for call in step.calls]
    check = [action for action in actions if action not in ("btest.after", "testscript.finish")][-1]
    failed = {_action(each.call) for step in result.steps for each in step.outcomes if each.failure}
    return "red" if failed == {check} else "broken"


def _action(call: Call) -> str:
    """All lines of a testscript share one action, so their text tells them apart."""
    return call.text if call.action == "testscript.line" else call.action
