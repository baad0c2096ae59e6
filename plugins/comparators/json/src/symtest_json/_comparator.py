from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import OpensCompressed
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import EXACT, FieldName, FieldOptions, Findings

from ._fields import Place
from ._values import check_depth, holds_a_value, parse, parse_path, prune, shown, uncollected

MAX_BYTES = 2**30
"""Member order is free, so both documents must be held whole."""
_WORTH_A_PROOF = 2**18
"""Bytes."""


@dataclass(frozen=True, kw_only=True)
class Json(FieldOptions, FileOptions, OpensCompressed, Comparator):
    compare_mode: Literal["exact", "key-based"] = "exact"
    key_field: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    interpolate: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.compare_mode == "key-based" and not self.key_field:
            raise SymtestError("key-based comparison needs a key_field")
        for path in self.ignore:
            parse_path(path)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        with uncollected():
            if self._surely_match(baseline, actual):
                return Comparison()
            return self._compare(self._read(baseline), self._read(actual), context)

    def _surely_match(self, baseline: Path, actual: Path) -> bool:
        rule = self.over(EXACT)
        by_pair = not (self.needs_survey or self.tolerances or rule.data_filter)
        others = self.ignore or self.interpolate or self.error_analysis or self.key_field
        if others or not by_pair or not (rule.rtol or rule.atol):
            return False
        if baseline.stat().st_size < _WORTH_A_PROOF:
            return False
        from ._clearing import documents_surely_match

        def checked(path: Path) -> str:
            check_depth(text := self._text(path), display(path))
            return text

        return documents_surely_match(map(checked, (baseline, actual)), rule)

    def _compare(self, old: Any, new: Any, context: Context) -> Comparison:
        emptied: dict[int, Any] = {}
        for path in self.ignore:
            if not sum(prune(side, parse_path(path), emptied) for side in (old, new)):
                context.warn(f"ignore {path!r} matches nothing")
        names = self.key_field if self.key_field and self.compare_mode == "key-based" else ()
        key_fields = [name.strip() for each in names for name in each.split(",")]
        is_hollow = not any(holds_a_value(side, emptied) for side in (old, new))
        interpolation = None
        if self.interpolate is not None:
            from ._interpolation import Interpolation

            interpolation = Interpolation(self.interpolate.strip())
            new = interpolation.applied(old, new)

        def read(findings: Findings) -> Comparison:
            if interpolation:
                interpolation.report(findings)
            _Walk(findings, key_fields).values("", Place(), old, new)
            if is_hollow and not findings.differs:
                raise SymtestError("ignore leaves nothing to compare")
            return findings.comparison(context)

        return Findings.in_passes(read, self, "value_mismatch", context)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from ._noise import cure

        return cure(samples)

    def _read(self, path: Path) -> Any:
        return parse(self._text(path), display(path), self.lines.start + 1)

    def _text(self, path: Path) -> str:
        if path.stat().st_size > MAX_BYTES:
            raise SymtestError(f"{display(path)} is over the limit of 1 GiB for JSON")
        if not self.whole:
            return "".join(self.read_lines(path))
        with self.open_text(path) as file:
            return file.read()


def _numbers_in(place: Place, value: Any) -> Iterator[tuple[FieldName, str]]:
    if isinstance(value, bytes):
        yield place.field, value.decode()
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _numbers_in(place.below(name), item)
    elif isinstance(value, list):
        for item in value:
            yield from _numbers_in(place.below(None), item)


class _Walk:
    def __init__(self, findings: Findings, key_fields: list[str]) -> None:
        self.findings = findings
        self.key_fields = key_fields

    def differ(self, path: str, old: Any, new: Any, kind: str) -> None:
        listed = self.findings.tally.room
        self.findings.differ(path or "root", listed and shown(old), listed and shown(new), kind)

    def values(self, path: str, place: Place, old: Any, new: Any) -> None:
        if not self.findings.sees_all and old == new:
            return
        if type(old) is not type(new):
            self.differ(path, old, new, "type_mismatch")
            self.alone(place, old, new)
        elif isinstance(old, bytes):
            self.findings.numbers(path or "root", old.decode(), new.decode(), place.field)
        elif isinstance(old, dict):
            self.objects(path, place, old, new)
        elif (
            isinstance(old, list)
            and self.key_fields
            and all(isinstance(item, dict) for item in old + new)
        ):
            self.keyed(path, place.below(None), old, new)
        elif isinstance(old, list | tuple):
            if len(old) != len(new):
                self.differ(path, len(old), len(new), "length_mismatch")
            is_list = isinstance(old, list)
            below = place.below(None) if is_list else place
            for index, pair in enumerate(zip(old, new, strict=False)):
                self.values(f"{path}[{index}]" if is_list else path, below, *pair)
            for pair in zip_longest(old[len(new) :], new[len(old) :]):
                self.alone(below, *pair)
        elif old != new:
            self.differ(path, old, new, "value_mismatch")

    def alone(self, place: Place, old: Any, new: Any) -> None:
        """The numbers in values that cannot be paired are still a part of their curves."""
        if self.findings.is_plotting:
            for field, number in _numbers_in(place, old):
                self.findings.unpaired(number, "", field)
            for field, number in _numbers_in(place, new):
                self.findings.unpaired("", number, field)

    def objects(self, path: str, place: Place, old: dict[str, Any], new: dict[str, Any]) -> None:
        for name in old | new:
            inner = f"{path}.{name}" if path else name
            if name in old and name in new:
                below = place.below(name) if self.findings.sees_all else place
                self.values(inner, below, old[name], new[name])
            else:
                kind = "missing_key" if name in old else "extra_key"
                self.differ(inner, old.get(name), new.get(name), kind)
                if self.findings.is_plotting:
                    self.alone(place.below(name), old.get(name), new.get(name))

    def keyed(self, path: str, place: Place, old: list[Any], new: list[Any]) -> None:
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for index, item in enumerate(new):
            waiting[self.key(item, exact=True)].append(index)
        for index, item in enumerate(old):
            key = self.key(item)
            if partners := waiting[self.key(item, exact=True)]:
                self.values(
                    f"{path}[key:{key}]" if key else f"{path}[{index}]",
                    place,
                    item,
                    new[partners.popleft()],
                )
            else:
                self.differ(f"{path}[{index}] (key: {key or 'none'})", item, None, "missing_item")
                self.alone(place, item, None)
        for index in sorted(index for partners in waiting.values() for index in partners):
            key = self.key(new[index])
            self.differ(f"{path}[{index}] (key: {key or 'none'})", None, new[index], "extra_item")
            self.alone(place, None, new[index])

    def key(self, item: dict[str, Any], *, exact: bool = False) -> str:
        """Empty if a field is absent. Only the exact form tells 1 from "1"."""
        if any(name not in item for name in self.key_fields):
            return ""
        values = [shown(item[name]) for name in self.key_fields]
        values = [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
        return repr(values) if exact else ".".join(map("{}={}".format, self.key_fields, values))
