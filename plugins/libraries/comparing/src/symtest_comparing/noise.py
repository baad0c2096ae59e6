"""For comparators that answer `cure_noise` and `exaggerate`: telling noise from results."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from symtest import Comparator, Context, SymtestError
from symtest_numbers import FieldOptions, is_number, to_float

from ._tolerances import omitted_limits

ALARMING = "errors?|fail(ed|ure)?|panic|fatal|exception|warning"
"""A regex for words that are never noise."""
DOUBLED = "every number is doubled"
_ROUNDING_NOISE = 1e-3
_NEAR_ZERO = 1e-9
_SCALE_NOISE = (1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10)
"""What rounding in doubles may come to, as a share of a field's largest value."""
_MARGIN = 10
_ROUNDS = 5
_DATA_NUMBER = re.compile(
    rb"""
      <\?[^<>]*> | xmlns\S*   # XML's declaration and names, which are left alone
    | (?<![\w.])              # not the 1 of x1
      (?P<number> \d{1,99} (?:\.\d{0,99})? (?:[eE][-+]?\d{1,3})? )
      (?![\d.])               # nor a part of 1.2.3
    """,
    re.VERBOSE,
)


@runtime_checkable
class Exaggerating(Protocol):
    """A comparator may offer this, for `symtest audit`."""

    def exaggerate(self, source: Path, target: Path, context: Context) -> str | None:
        """Write a copy that no sound tolerance would pass, and say how it differs, as in "every
        number is doubled". Return "" if no tolerance is in force."""


@runtime_checkable
class NoiseCuring(Protocol):
    """A comparator may offer this, for `symtest stabilize`."""

    def cure_noise(self, samples: Sequence[Path], context: Context) -> Mapping[str, Any] | None:
        """The further options under which these results of one test would match each other. None
        leaves it to filters. Raise SymtestError if what varies should not be hidden."""


def double_numbers(source: Path, target: Path) -> str:
    """`exaggerate` for a text file."""

    def twice(match: re.Match[bytes]) -> bytes:
        value = Decimal((match["number"] or b"0").decode())
        return str(value * 2).encode() if value else match[0]

    with open(source, "rb") as lines, open(target, "wb") as file:
        file.writelines(_DATA_NUMBER.sub(twice, line) for line in lines)
    return DOUBLED


def rounding_tolerance(values: Sequence[float]) -> dict[str, float] | None:
    """For one number's values in each run; None unless they differ by rounding alone."""
    spread, size = max(values) - min(values), max(map(abs, values))
    if not 0 < spread < math.inf or all(float(value).is_integer() for value in values):
        return None
    # A clock or a counter also changes little between runs, but it never turns back.
    if size > 1e9 and list(values) == sorted(values):
        return None
    if spread <= _ROUNDING_NOISE * size:
        return {"rtol": _round_up(spread / size)}
    return {"atol": _round_up(spread)} if size < _NEAR_ZERO else None


def field_tolerance(values: Sequence[Sequence[Any]]) -> dict[str, float] | None:
    """For each element's values in each run; None unless they vary by rounding of the largest."""
    if not all(type(each) is float and math.isfinite(each) for runs in values for each in runs):
        return None
    spread = max(max(runs) - min(runs) for runs in values)
    scale = max(abs(runs[0]) for runs in values)
    return (
        {"scale_tol": _round_up(spread / scale)} if 0 < spread <= _SCALE_NOISE[-1] * scale else None
    )


def scale_tolerance(
    comparator: Comparator | None, samples: Sequence[Path], context: Context
) -> dict[str, float] | None:
    """A `scale_tol` that covers all that varies between the samples, if only rounding does."""
    if not isinstance(comparator, FieldOptions) or comparator.norm:
        return None

    def covers(scale_tol: float) -> bool:
        trying = replace(comparator, scale_tol=scale_tol)
        return all(trying.compare(samples[0], path, context).identical for path in samples[1:])

    if not covers(_SCALE_NOISE[-1]):
        return None
    scale_tol = float(f"{_MARGIN * next(filter(covers, _SCALE_NOISE)):g}")
    if comparator.compares_lines:
        probe = context.new_path(samples[0].suffix)
        doubled = _double_steady_numbers(samples, scale_tol, probe)
        found = replace(comparator, scale_tol=scale_tol).compare(samples[0], probe, context)
        if found.count < doubled:
            raise SymtestError(
                f"it needs scale_tol {scale_tol:g}, which would leave small and steady values of"
                " the same field unchecked; make each quantity a field, as `type: table` does"
            )
    return {"scale_tol": scale_tol}


def _double_steady_numbers(samples: Sequence[Path], scale_tol: float, target: Path) -> int:
    """Copy the first sample, doubling the tiny numbers that all samples have. Returns how many."""
    texts = [path.read_bytes() for path in samples]
    words = [set(_DATA_NUMBER.findall(text)) - {b""} for text in texts]
    limit = _MARGIN * scale_tol * max(map(float, words[0]), default=0)
    steady = {word for word in set.intersection(*words) if 0 < float(word) <= limit}

    def twice(match: re.Match[bytes]) -> bytes:
        return repr(2 * float(match[0])).encode() if match["number"] in steady else match[0]

    target.write_bytes(_DATA_NUMBER.sub(twice, texts[0]))
    return sum(word in steady for word in _DATA_NUMBER.findall(texts[0]))


def is_flake(values: Sequence[object]) -> bool:
    """A value that flips between two, or tells of trouble, is a result and not noise."""
    texts = {str(value) for value in values}
    # A time, or a hash of one, may change only once a second.
    is_time = all(
        re.search(r"\d\d:\d\d|\d{10}|\b(?=\d*[a-f])[0-9a-f]{7,}\b", text) for text in texts
    )
    return (len(texts) < 3 and not is_time) or any(
        re.search(rf"\b(?:{ALARMING})\b", text, re.I) for text in texts
    )


def is_relative(limits: Mapping[str, Any]) -> bool:
    return "rtol" in limits


def names_a_tolerance(options: Mapping[str, Any]) -> bool:
    """Whether options spell one as all of our comparators do."""
    return any(name in options for name in ("rtol", "atol", "scale_tol", "ulps"))


def hides_a_count(limits: Mapping[str, Any], texts: Iterable[str]) -> bool:
    """A tolerance holds for a whole file, and must not pass a steady count that is off by one."""
    counts = [set(re.findall(r"(?<![\w.])\d{1,30}(?![\w.])", text)) for text in texts]
    return any(int(count) * limits.get("rtol", 0) >= 0.5 for count in set.intersection(*counts))


def widen(options: dict[str, Any], limits: Mapping[str, float]) -> None:
    for key, limit in limits.items():
        options[key] = max(limit, options.get(key, 0))


def _round_up(error: float) -> float:
    return float(f"1e{math.ceil(math.log10(error * _MARGIN))}")


def is_rounding(place: str, values: Sequence[Any], limits: dict[str, Any]) -> bool:
    """Whether one field's values differ by rounding alone. If so, `limits` widens to cover them.

    Raises SymtestError for a field that flips between few values, which is no noise.
    """
    numeric = all(type(value) in (int, float) for value in values)
    if numeric and (needed := rounding_tolerance(values)):
        widen(limits, needed)
        return True
    if is_flake(values):
        raise SymtestError(f"{place} is {' or '.join(sorted({*map(repr, values)}))}")
    return False


def as_numbers(values: Iterable[Any]) -> list[Any]:
    return [
        to_float(each) if isinstance(each, str) and is_number(each) else each for each in values
    ]


def cure_by_position(
    comparator: Any, samples: Sequence[Path], context: Context, to_ignore: Callable[[str], str]
) -> dict[str, Any]:
    """`cure_noise` for a dataclass with the options `rtol`, `atol` and `ignore`.

    `to_ignore` turns the position of a difference into a value for `ignore`.
    """
    limits: dict[str, Any] = {}
    ignored: list[str] = []
    for _ in range(_ROUNDS):
        trying = replace(comparator, **limits, ignore=(*comparator.ignore, *ignored))
        given = {"rtol": trying.rtol, "atol": trying.atol}
        trying = replace(trying, **omitted_limits(given, given, context))
        seen: defaultdict[str, list[Any]] = defaultdict(list)
        for path in samples[1:]:
            for each in trying.compare(samples[0], path, context).differences:
                if each.expected is None or each.actual is None:
                    raise SymtestError(f"{each.position} comes and goes")
                seen[each.position] = [*(seen[each.position] or [each.expected]), each.actual]
        if not seen:
            return limits | {"ignore": ignored} if ignored else limits
        for position, values in seen.items():
            if not is_rounding(position, as_numbers(values), limits):
                ignored.append(to_ignore(position))
    raise SymtestError("too many fields vary")
