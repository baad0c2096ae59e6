"""Cures in the terms of a file's own comparator: a tolerance, or a field to ignore."""

from __future__ import annotations

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from symtest import Context
from symtest_compare import Request
from symtest_numbers import is_number, to_float

from ._cures import Cure, Unexplained, is_flake, tolerance, widen

_ROUNDS = 5


def cure_json(paths: Sequence[Path]) -> Cure:
    documents = [dict(_leaves(json.loads(path.read_text("utf-8-sig")), "")) for path in paths]
    if odd := {place for each in documents for place in each.keys() ^ documents[0].keys()}:
        raise Unexplained(f"{min(odd)} comes and goes")
    cure, noisy = Cure(), []
    families: defaultdict[str, list[str]] = defaultdict(list)
    for place in documents[0]:
        families[re.sub(r"\[\d+\]", "[*]", place)].append(place)
        if len({repr(each[place]) for each in documents}) > 1 and not _tolerated(
            place, [each[place] for each in documents], cure.options
        ):
            noisy.append(place)
    for family, places in families.items():
        varying = [place for place in places if place in noisy]
        if varying:
            cure.options.setdefault("ignore", []).extend([family] if varying == places else varying)
    if len(noisy) == len(documents[0]):
        raise Unexplained("everything varies, so nothing would be left to check")
    return cure


def _leaves(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            step = f".{key}" if re.fullmatch(r"[\w-]+", key) else f'["{key}"]'
            yield from _leaves(item, (place + step).removeprefix("."))
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from _leaves(item, f"{place}[{index}]")
    else:
        yield place, value


def _tolerated(place: str, values: Sequence[Any], options: dict[str, Any]) -> bool:
    """Whether a tolerance now covers the values. A field that flips between few is no noise."""
    if all(type(value) in (int, float) for value in values) and (limits := tolerance(values)):
        widen(options, limits)
        return True
    if is_flake(values):
        raise Unexplained(f"{place} is {' or '.join(sorted({*map(repr, values)}))}")
    return False


def cure_csv(paths: Sequence[Path], delimiter: str) -> Cure | None:
    """None unless each column that varies can be cured as a whole."""
    tables = [
        list(csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=delimiter))
        for path in paths
    ]
    if not all(tables):
        raise Unexplained("the file is sometimes empty")
    header = tables[0][0]
    shapes = {(len(table), *{*map(len, table)}) for table in tables}
    if shapes != {(len(tables[0]), len(header))} or any(table[0] != header for table in tables):
        return None
    cure = Cure()
    if all(sorted(table) == sorted(tables[0]) for table in tables):
        keys = (
            name
            for n, name in enumerate(header)
            if len({row[n] for row in tables[0]}) == len(tables[0])
        )
        return Cure(options={"key_columns": [key]}) if (key := next(keys, None)) else None
    for column, name in enumerate(header):
        cells = [[row[column] for row in rows] for rows in zip(*tables, strict=True)][1:]
        varying = [values for values in cells if len(set(values)) > 1]
        limits: dict[str, float] = {}
        typed = [
            [to_float(text) if is_number(text) else text for text in values] for values in varying
        ]
        if varying and all([_tolerated(name, values, limits) for values in typed]):  # noqa: C419
            cure.options.setdefault("tolerances", {})[name] = limits
        elif len(varying) == len(cells):
            cure.options.setdefault("ignore", []).append(name)
        elif varying:
            return None
    return None if len(cure.options.get("ignore", ())) == len(header) else cure


def cure_by_position(paths: Sequence[Path], options: Mapping[str, Any], context: Context) -> Cure:
    """For XML and HDF5, whose differences are placed in the notation that `ignore` takes."""
    cure = Cure()
    for _ in range(_ROUNDS):
        ignored = [*_listed(options.get("ignore")), *cure.options.get("ignore", ())]
        trying = {**options, **cure.options, "ignore": ignored}
        seen: defaultdict[str, list[Any]] = defaultdict(list)
        for path in paths[1:]:
            for each in Request.of(paths[0], path, trying, context, path).run(context).differences:
                if each.expected is None or each.actual is None:
                    raise Unexplained(f"{each.position} comes and goes")
                seen[each.position] = [*(seen[each.position] or [each.expected]), each.actual]
        if not seen:
            return cure
        for position, values in seen.items():
            typed = [
                to_float(each) if isinstance(each, str) and is_number(each) else each
                for each in values
            ]
            if not _tolerated(position, typed, cure.options):
                cure.options.setdefault("ignore", []).append(_ignorable(position, options["type"]))
    raise Unexplained("too many fields vary")


def _ignorable(position: str, kind: str) -> str:
    if kind == "xml":
        # Positions count from 0 and start within the root element.
        return "/*" + re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", position)
    if position.endswith("]"):
        raise Unexplained(f"{position} varies by more than rounding")
    return position


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
