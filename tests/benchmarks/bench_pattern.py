"""Patterns on 25,000 and 100,000 lines: matching, failing and updating."""

import json

from harness import target

SIZES = (25_000, 100_000)
MOST = 6
"""Linear growth would be 4, and quadratic 16."""


def records(size, changed):
    """A wildcard in each line, and a gap after every eighth."""
    pattern, text = [], []
    for n in range(size):
        if n % 10 < 8:
            pattern.append(f"step {n} took [..] ms: ok")
        elif n % 10 == 8:
            pattern.append("...")
        text.append(f"step {n} took {n * 7 % 1000} ms: {'failed' if changed(n) else 'ok'}")
    return pattern, text


def gaps(size):
    return [*["tick [..]", "..."] * (size // 2), "done", "..."], [f"tick {n}" for n in range(size)]


def long_block(size):
    """It fits everywhere but for its last line."""
    pattern = ["...", *["tick [..]"] * (size // 2), "done", "..."]
    return pattern, [f"tick {n}" for n in range(size)]


def short_runs(size):
    """The text's runs are all one line too short."""
    run = size // 4
    return ["...", *["tick [..]"] * run, "..."], [*["tick 1"] * (run - 1), "tock"] * 4


SHAPES = {
    "records that match": lambda size: records(size, lambda n: False),
    "records, 1 line in 1,000 changed": lambda size: records(size, lambda n: n % 1000 == 503),
    "records, every line changed": lambda size: records(size, lambda n: True),
    "a gap after each line": gaps,
    "one long block": long_block,
    "runs one line too short": short_runs,
}


def measure(bench):
    symtest = bench.ours / "symtest"
    empty = {"an empty pattern": _commands(bench, "empty", [], [])[0]}
    (start,) = bench.race("Patterns: start-up", empty).values()
    for title, shape in SHAPES.items():
        commands = {size: _commands(bench, str(size), *shape(size)) for size in SIZES}
        fails = title != "records that match"
        for doing in range(1 + fails):
            contestants = {f"{size:,} lines": both[doing] for size, both in commands.items()}
            heading = f"Patterns: {title}; {('compare', 'fail and propose')[doing]}"
            small, large = bench.race(
                heading, contestants, rounds=3 if fails else 5, exits=int(fails)
            ).values()
            ratio = (large.seconds - start.seconds) / (small.seconds - start.seconds)
            target("4 times the lines, less start-up", ratio, MOST)
        if fails:  # The update must be right, too.
            bench.once([symtest, "accept", "--all"])
            bench.once(commands[SIZES[-1]][0])


def _commands(bench, name, pattern, text):
    """One that compares, and one that also works out the update."""
    want, got, spec = f"{name}.want", f"{name}.got", f"{name}.json"
    for file, lines in ((want, pattern), (got, text)):
        (bench.folder / file).write_text("".join(f"{line}\n" for line in lines))
    files = [{"actual": f"{name}.out", "baseline": want, "type": "pattern"}]
    case = {"name": name, "command": f"cp {got} {name}.out", "expected": {"compare_files": files}}
    (bench.folder / spec).write_text(json.dumps({"test_cases": [case]}))
    symtest = bench.ours / "symtest"
    return [symtest, "compare", want, got, "--file-type=pattern"], [symtest, "run", spec]
