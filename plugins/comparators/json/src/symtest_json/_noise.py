"""The options under which several results of one test would match."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from symtest import SymtestError
from symtest_comparing.noise import is_rounding


def cure(samples: Sequence[Path]) -> dict[str, Any]:
    documents = [dict(_leaves(json.loads(path.read_text("utf-8-sig")), "")) for path in samples]
    if odd := {place for each in documents for place in each.keys() ^ documents[0].keys()}:
        raise SymtestError(f"{min(odd)} comes and goes")
    options: dict[str, Any] = {}
    noisy = set()
    families: defaultdict[str, list[str]] = defaultdict(list)
    for place in documents[0]:
        families[re.sub(r"\[\d+\]", "[*]", place)].append(place)
        values = [each[place] for each in documents]
        if len({*map(repr, values)}) > 1 and not is_rounding(place, values, options):
            noisy.add(place)
    if len(noisy) == len(documents[0]):
        raise SymtestError("everything varies, so nothing would be left to check")
    for family, places in families.items():
        if varying := [place for place in places if place in noisy]:
            options.setdefault("ignore", []).extend([family] if varying == places else varying)
    return options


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
