"""The long mutation campaign. It exits 1 if a mutant survives or raises a false alarm.

python tests/mutation/run.py --mutants 100000 --seed 1 --jobs 2
"""

import argparse
import gc
import itertools
import os
import shlex
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from mutation import campaign
from mutation.targets import TARGETS

SAMPLES_IN_A_RUN = 100
MEMORY = "/dev/shm"
COLUMNS = ("significant", "free", "survivor", "false alarm", "broken")


def tune_worker():
    """Files in memory and rarer garbage collection save about a quarter of the time."""
    if "TMPDIR" not in os.environ and os.access(MEMORY, os.W_OK):
        tempfile.tempdir = MEMORY
    gc.set_threshold(50_000)


def play_round(names, seed, number):
    samples = campaign.full_round([TARGETS[name] for name in names], seed, number)
    outcomes = []
    while batch := list(itertools.islice(samples, SAMPLES_IN_A_RUN)):
        with tempfile.TemporaryDirectory(prefix="mutants-") as folder:
            outcomes += campaign.run(itertools.chain(*batch), Path(folder).resolve())
    return outcomes


def rounds(names, seed, jobs):
    """In order and without end, so the number of jobs changes no outcome."""
    with ProcessPoolExecutor(jobs, initializer=tune_worker) as pool:
        for first in itertools.count(step=jobs):
            yield from pool.map(partial(play_round, names, seed), range(first, first + jobs))


def play(names, seed, mutants, jobs):
    outcomes, count = [], 0
    for played in rounds(names, seed, jobs):
        outcomes += played
        count += sum(each.change != campaign.UNCHANGED for each in played)
        # If the first round had no mutant, then no unchanged test passes.
        if count >= mutants or not count:
            break
        if sys.stderr.isatty():
            print(f"{count:,} mutants", end="\r", file=sys.stderr)
    return outcomes


def replay(seed, name, form, number, change):
    """Runs one mutant and its unchanged test, and keeps their files."""
    trials = campaign.draw(TARGETS[name], form, seed, int(number))
    trials = [trial for trial in trials if trial.change in (campaign.UNCHANGED, change)]
    if trials[-1].change != change:
        raise ValueError(f"the sample has no change named {change!r}")
    folder = Path(tempfile.mkdtemp(prefix="mutant-")).resolve()
    outcomes = campaign.run(trials, folder)
    for place, outcome in enumerate(outcomes):
        print(f"{folder / str(place)}: {outcome.change}: {outcome.seen}")
    print(f"cd {shlex.quote(str(folder))} && symtest run {len(trials) - 1}\n")
    return outcomes


def report(outcomes):
    counts = defaultdict(Counter)
    for outcome in outcomes:
        marks = [outcome.fault] if outcome.fault else []
        if outcome.change != campaign.UNCHANGED:
            marks.append("significant" if outcome.wanted == "red" else "free")
        counts[outcome.origin.target, outcome.origin.form].update(marks)
    rows = [*sorted(counts.items()), (("total", ""), sum(counts.values(), Counter()))]
    print(f"{'target':24}{'format':20}" + "".join(f"{column:>13}" for column in COLUMNS))
    for (name, form), row in rows:
        print(f"{name:24}{form:20}" + "".join(f"{row[column]:13}" for column in COLUMNS))
    faults = [outcome for outcome in outcomes if outcome.fault]
    for outcome in sorted(faults, key=lambda each: (each.origin.target, each.change)):
        print(f"\n{outcome.describe()}")
    return int(bool(faults))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mutants", type=int, default=10_000, help="at least so many")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="the number of processes")
    parser.add_argument("--only", metavar="NAME", help="only the targets NAME and NAME-*")
    parser.add_argument("--replay", metavar="TARGET/FORMAT/ROUND/CHANGE", help="only that mutant")
    options = parser.parse_args(arguments)
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.replay:
        parts = options.replay.split("/", 3)
        if len(parts) < 4 or parts[0] not in TARGETS or parts[1] not in TARGETS[parts[0]].forms:
            parser.error(f"{options.replay!r} names no mutant")
        try:
            return report(replay(options.seed, *parts))
        except ValueError as error:
            parser.error(str(error))
    names = [n for n in TARGETS if not options.only or f"{n}-".startswith(f"{options.only}-")]
    if not names:
        parser.error(f"unknown target {options.only!r}; choose from {', '.join(TARGETS)}")
    return report(play(names, options.seed, options.mutants, options.jobs))


if __name__ == "__main__":
    sys.exit(main())
