"""`matrix` and `each`: the variants of a test."""

import glob
import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Location, SymtestError, unknown
from symtest_documents import Table, as_written, display

MAX_VARIANTS = 100_000


class Choice(NamedTuple):
    label: str
    variables: Mapping[str, str]


ONLY = Choice("", {})


def of_matrix(matrix: Table, given: Mapping[str, str], place: Location) -> list[Choice]:
    """A variable that `--var` has `given` has that value alone."""
    axes = {name: _axis(name, matrix) for name in matrix if name != "exclude"}
    if not axes:
        raise SymtestError("the matrix is empty; give it NAME: [VALUE...]", place)
    _limit(math.prod(map(len, axes.values())), place)
    excluded = _excluded(matrix, axes)
    axes |= {name: [given[name]] for name in axes.keys() & given.keys()}
    choices = []
    for values in itertools.product(*axes.values()):
        variables = dict(zip(axes, values, strict=True))
        if not any(tuple(map(variables.get, names)) in left for names, left in excluded.items()):
            choices.append(Choice(",".join(map("=".join, variables.items())), variables))
    if not choices:
        raise SymtestError("'exclude' leaves nothing of the matrix", matrix.at("exclude"))
    return choices


def _axis(name: str, matrix: Table) -> list[str]:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name == "root":
        raise SymtestError(f"{name!r} cannot be the name of a variable", matrix.at(name))
    values = [*map(as_written, matrix[name])]
    value, count = Counter(values).most_common(1)[0]
    if count > 1:
        raise SymtestError(f"{name!r} has the value {value!r} twice", matrix.at(name))
    return values


def _excluded(
    matrix: Table, axes: Mapping[str, list[str]]
) -> dict[tuple[str, ...], set[tuple[str | None, ...]]]:
    """For each group of names, their values that are left out."""
    known = {name: set(values) for name, values in axes.items()}
    excluded: dict[tuple[str, ...], set[tuple[str | None, ...]]] = {}
    for entry in matrix.get("exclude", ()):
        for name, value in entry.items():
            if name not in known:
                raise SymtestError(f"exclude: {unknown('variable', name, axes)}", entry.at(name))
            if as_written(value) not in known[name]:
                message = unknown(f"value of {name}", as_written(value), known[name])
                raise SymtestError(f"exclude: {message}", entry.at(name))
        excluded.setdefault(tuple(entry), set()).add(tuple(map(as_written, entry.values())))
    return excluded


def of_each(pattern: str, start: Path, place: Location) -> list[Choice]:
    if not (paths := matches(pattern, str(start))):
        raise SymtestError(f"each: nothing matches {pattern}", place)
    by_stem: dict[str, Path] = {}
    for path in map(Path, paths):
        if (first := by_stem.setdefault(path.stem, path)) != path:
            both = f"{display(first)} and {display(path)}"
            raise SymtestError(f"each: {both} would both be the test [{path.stem}]", place)
    return [
        Choice(stem, {"path": str(path), "file": path.name, "stem": stem})
        for stem, path in by_stem.items()
    ]


def matches(pattern: str, start: str) -> list[str]:
    """Absolute and sorted. Its leading part is taken as it is, as far as there is such a path."""
    folder, rest = os.path.normpath(os.path.join(start, pattern)), ""
    # A variable may have brought in a name with brackets.
    while not os.path.exists(folder):
        folder, name = os.path.split(folder)
        if not name:
            return []  # There is no such drive.
        rest = os.path.join(name, rest) if rest else name
    found = glob.glob(rest, root_dir=folder, recursive=True) if rest else [""]
    paths = {os.path.normpath(os.path.join(folder, name)) for name in found}
    return sorted(filter(os.path.isdir, paths) if pattern.endswith("/") else paths)


def combined(first: list[Choice], second: list[Choice], place: Location) -> list[Choice]:
    if ONLY in (first[0], second[0]):
        choices = second if first[0] == ONLY else first
        _limit(len(choices), place)
        return choices
    _limit(len(first) * len(second), place)
    if shared := sorted(first[0].variables.keys() & second[0].variables.keys()):
        raise SymtestError(f"{shared[0]!r} is a variable of both 'each' and the matrix", place)
    return [
        Choice(f"{one.label},{other.label}", {**one.variables, **other.variables})
        for one, other in itertools.product(first, second)
    ]


def _limit(count: int, place: Location) -> None:
    if count > MAX_VARIANTS:
        raise SymtestError(f"{count:,} variants are too many; the most is {MAX_VARIANTS:,}", place)
